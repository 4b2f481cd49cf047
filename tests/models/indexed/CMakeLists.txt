graphkiln_test(indexed_graph_test SOURCES indexed_graph_test.cc DEPS graphkiln::indexed)
