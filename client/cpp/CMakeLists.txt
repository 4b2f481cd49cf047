graphkiln_library(client
  SOURCES
    call.cc
    client.cc
    generator_calls.cc
    job_calls.cc
    link_calls.cc
    node_calls.cc
    store_calls.cc
    uploads.cc
  DEPS graphkiln::graph
  PRIVATE_DEPS gRPC::grpc++ absl::random_random)
