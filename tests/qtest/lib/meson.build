# Linked into every qtest.
pmulab_qtest_lib = files('bench.c', 'guest.c')
