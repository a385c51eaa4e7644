pmulab_qtests += {
  'cpu-traffic-test': {
    'arch': 'aarch64',
    'suite': 'qtest',
    'sources': files('cpu-traffic-test.c'),
  },
}
