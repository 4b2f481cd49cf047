graphkiln_program(sampling_client SOURCES sampling_client.cc DEPS graphkiln::client)
set_target_properties(sampling_client PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
add_dependencies(benchmarks sampling_client)

graphkiln_program(python_client_peer SOURCES python_client_peer.cc DEPS graphkiln::client)
set_target_properties(python_client_peer PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
add_dependencies(benchmarks python_client_peer)
