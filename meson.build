project('pmulab', 'c',
        version: '0.1.0',
        license: 'GPL-2.0-or-later',
        meson_version: '>= 1.0',
        default_options: ['c_std=gnu11', 'warning_level=2', 'werror=true',
                          'buildtype=debugoptimized'])

add_project_arguments('-D_GNU_SOURCE', '-Wno-unused-parameter', '-Wshadow',
                      '-Wmissing-prototypes', '-Wformat=2',
                      '-DPMULAB_VERSION="@0@"'.format(meson.project_version()),
                      language: 'c')

libraries = [
  dependency('gio-2.0', version: '>= 2.74'),
  dependency('json-glib-1.0'),
  meson.get_compiler('c').find_library('m'),
]

subdir('cli')
pmulab = executable('pmulab', 'cli/main.c', link_with: cli_library,
                    dependencies: libraries, install: true)

subdir('packaging')
subdir('tests')
subdir('tests/unit')
