graphkiln_library(test_support
  SOURCES files.cc graphs.cc
  DEPS graphkiln::graph GTest::gmock)
