# The parsers are compiled again here, with the sanitizers.
sanitizers = ['-fsanitize=address,undefined', '-fno-sanitize-recover=all']

fuzz_parsers = executable('fuzz-parsers',
  'fuzz-parsers.c',
  'mutate.c',
  parser_sources,
  include_directories: '../..',
  dependencies: libraries,
  c_args: sanitizers + '-Wno-missing-field-initializers',
  link_args: sanitizers,
  build_by_default: false)

test('fuzz-parsers', fuzz_parsers, suite: 'unit', protocol: 'tap', timeout: 0,
     priority: 1,
     env: {'PMULAB_DATA': meson.project_source_root(),
           'G_SLICE': 'always-malloc'})

foreach name : ['compare', 'novelty', 'origin', 'outline', 'reach', 'spool']
  test(name,
       executable(name + '-test', name + '-test.c', link_with: cli_library,
                  include_directories: '../..', dependencies: libraries,
                  build_by_default: false),
       suite: 'unit', protocol: 'tap', timeout: 0,
       env: {'PMULAB_DATA': meson.project_source_root()})
endforeach
