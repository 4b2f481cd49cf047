graphkiln_test(graphsage_test
  SOURCES features_test.cc inference_test.cc layer_test.cc learner_test.cc support.cc
  DEPS graphkiln::families)
