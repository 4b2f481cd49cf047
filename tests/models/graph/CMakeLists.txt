graphkiln_test(graph_test SOURCES adjacency_test.cc admit_test.cc chunks_test.cc names_test.cc)
