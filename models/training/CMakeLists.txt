graphkiln_library(training
  SOURCES loop.cc optimizer.cc schedule.cc snapshot.cc team.cc
  DEPS graphkiln::layers graphkiln::messages)
