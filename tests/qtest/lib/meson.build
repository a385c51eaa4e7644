# Linked into every qtest.
pmulab_qtest_lib = []
