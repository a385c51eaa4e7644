system_ss.add(when: 'CONFIG_IMX8_DDR_PMU', if_true: files(
  'ddr-pmu.c',
  'event.c',
  'variant.c',
))
