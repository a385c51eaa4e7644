pmulab_qtests += {
  'traffic-generator-test': {
    'arch': 'aarch64',
    'suite': 'qtest',
    'sources': files('generator-test.c'),
  },
}
