find_package(hwy CONFIG REQUIRED)
find_package(LAPACK REQUIRED)
find_path(BOOST_GRAPH_INCLUDE_DIR boost/graph/boyer_myrvold_planar_test.hpp REQUIRED)

graphkiln_library(evaluation
  SOURCES baselines.cc classifier.cc descriptors.cc evaluator.cc input.cc kernel_sum.cc mmd.cc
    orbits.cc planarity.cc profile.cc spectrum.cc
  DEPS graphkiln::graph
  PRIVATE_DEPS hwy::hwy LAPACK::LAPACK)
target_include_directories(graphkiln_evaluation SYSTEM PRIVATE ${BOOST_GRAPH_INCLUDE_DIR})
