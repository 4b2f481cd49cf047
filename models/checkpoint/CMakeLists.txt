find_package(Torch REQUIRED)

graphkiln_library(checkpoint
  SOURCES checkpoint.cc script_module.cc
  DEPS graphkiln::messages
  PRIVATE_DEPS torch)
