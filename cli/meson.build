# Each layer may use only those before it; scripts/lint reads this line.
layers = ['base', 'cache', 'config', 'topology', 'build', 'vm', 'check', 'qtest', 'report', 'finding', 'random', 'review', 'commands']

cli_sources = files('../hw/misbehave/request.c', '../hw/traffic/request.c',
                    '../hw/traffic/size.c', '../images/traffic/master.c')
foreach layer : layers
  subdir(layer)
  if layer == 'qtest'
    parser_sources = cli_sources
  endif
endforeach

# Everything but main(), so that tests can link it too.
cli_library = static_library('cli', cli_sources, include_directories: '..',
                             c_pch: 'base/base.h', dependencies: libraries)
