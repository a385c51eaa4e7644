system_ss.add(when: 'CONFIG_XEON_IIO', if_true: files(
  'functions.c',
  'iio.c',
  'stack.c',
  'topology.c',
  'variant.c',
))
