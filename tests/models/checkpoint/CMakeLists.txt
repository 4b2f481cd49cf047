graphkiln_test(checkpoint_test SOURCES checkpoint_test.cc DEPS graphkiln::checkpoint)
