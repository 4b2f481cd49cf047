graphkiln_library(training
  SOURCES loop.cc optimizer.cc schedule.cc team.cc
  DEPS graphkiln::layers graphkiln::messages)
