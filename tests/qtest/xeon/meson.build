pmulab_qtests += {
  'xeon-iio-test': {
    'arch': 'x86_64',
    'suite': 'qtest',
    'sources': files('xeon-iio-test.c'),
  },
}
