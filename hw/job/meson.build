system_ss.add(when: 'CONFIG_PMULAB_JOB', if_true: files('job.c'))
