foreach model, arch : {
  'generator': 'aarch64',
  'hisi': 'aarch64',
  'imx8': 'aarch64',
  'xeon': 'x86_64',
}
  pmulab_qtests += {
    'fuzz-@0@-test'.format(model): {
      'arch': arch,
      'suite': 'fuzz',
      'sources': files(model + '.c', 'fuzz.c'),
    },
  }
endforeach
