find_package(hwy CONFIG REQUIRED)
find_package(LAPACK REQUIRED)

graphkiln_library(evaluation
  SOURCES baselines.cc classifier.cc descriptors.cc evaluator.cc input.cc kernel_sum.cc mmd.cc
    orbits.cc planarity.cc profile.cc spectrum.cc
  DEPS graphkiln::graph
  PRIVATE_DEPS hwy::hwy LAPACK::LAPACK)
