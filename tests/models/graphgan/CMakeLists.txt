graphkiln_test(graphgan_test
  SOURCES graph_softmax_test.cc graphgan_test.cc
  DEPS graphkiln::graphgan graphkiln::walks_support)
