graphkiln_library(graph
  SOURCES adjacency.cc chunks.cc clean.cc names.cc summary.cc validate.cc
  DEPS graphkiln::messages absl::crc32c)
