graphkiln_library(walks_support SOURCES support.cc DEPS graphkiln::families graphkiln::walks)

graphkiln_test(walks_test SOURCES node2vec_test.cc walks_test.cc DEPS graphkiln::walks_support)
