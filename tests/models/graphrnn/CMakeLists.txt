graphkiln_test(graphrnn_test
  SOURCES builder_test.cc calibration_test.cc generator_test.cc learner_test.cc network_test.cc
    support.cc
  DEPS graphkiln::families)
