graphkiln_library(client
  SOURCES client.cc
  DEPS graphkiln::graph
  PRIVATE_DEPS graphkiln::services absl::random_random)
