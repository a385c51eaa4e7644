pmulab_qtests += {
  'hisi-pcie-test': {
    'arch': 'aarch64',
    'suite': 'qtest',
    'sources': files('machine.c', 'registers-test.c'),
  },
  'pci-traffic-test': {
    'arch': 'aarch64',
    'suite': 'qtest',
    'sources': files('machine.c', 'real-traffic-test.c'),
  },
}
