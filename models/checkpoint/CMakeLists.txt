find_package(Torch REQUIRED)
find_package(ZLIB REQUIRED)

graphkiln_library(checkpoint NO_PRECOMPILED_HEADERS
  SOURCES checkpoint.cc script_module.cc zip_directory.cc
  DEPS graphkiln::messages
  PRIVATE_DEPS torch ZLIB::ZLIB)
