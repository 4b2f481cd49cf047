graphkiln_test(graph_test SOURCES adjacency_test.cc admit_test.cc chunks_test.cc names_test.cc)
graphkiln_test(isomorphism_test SOURCES colored_graph_test.cc isomorphism_test.cc)
