find_path(BOOST_GRAPH_INCLUDE_DIR boost/graph/adjacency_list.hpp REQUIRED)

graphkiln_test(evaluation_test
  SOURCES attributes_test.cc descriptors_test.cc evaluator_test.cc planarity_test.cc published_test.cc
  DEPS graphkiln::evaluation graphkiln::formats)
target_include_directories(evaluation_test SYSTEM PRIVATE ${BOOST_GRAPH_INCLUDE_DIR})
