graphkiln_test(training_test SOURCES loop_test.cc DEPS graphkiln::training)
