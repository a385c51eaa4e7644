assert(get_option('datadir') == 'share' and get_option('bindir') == 'bin',
       'pmulab looks for its files in bin/../share/pmulab')

install_man('pmulab.1')
install_data('completion.bash', rename: 'pmulab',
             install_dir: 'share/bash-completion/completions')
install_data('../LICENSE', install_dir: 'share/doc/pmulab')
install_subdir('../docs', install_dir: 'share/doc/pmulab')
install_subdir('ci', install_dir: 'share/doc/pmulab')

# A script and not a target, so that compiling or testing builds no kernel.
meson.add_install_script('install-data', pmulab, meson.project_source_root())
