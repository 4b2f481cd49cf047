graphkiln_test(evaluation_test
  SOURCES descriptors_test.cc evaluator_test.cc published_test.cc
  DEPS graphkiln::evaluation graphkiln::formats)
