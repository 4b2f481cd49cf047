# Messages and services are separate libraries, so that models/ can't reach gRPC.
set(GRAPHKILN_MESSAGE_PROTOS
  dataset
  embedding
  evaluation
  goal
  graph
  graph_service
  graphgan
  graphrnn
  graphsage
  job
  links
  model
  snapshot
  store_service
  training
  weights
)
set(GRAPHKILN_SERVICE_PROTOS graph_service store_service)

function(graphkiln_proto_library name protos)
  list(TRANSFORM protos REPLACE ".+" "${CMAKE_CURRENT_SOURCE_DIR}/graphkiln/v1/\\0.proto")
  add_library(graphkiln_${name} STATIC)
  add_library(graphkiln::${name} ALIAS graphkiln_${name})
  protobuf_generate(TARGET graphkiln_${name} PROTOS ${protos}
    IMPORT_DIRS ${CMAKE_CURRENT_SOURCE_DIR} ${ARGN})
  target_include_directories(graphkiln_${name} SYSTEM PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}>)
  add_dependencies(generated graphkiln_${name})
endfunction()

graphkiln_proto_library(messages "${GRAPHKILN_MESSAGE_PROTOS}")
target_link_libraries(graphkiln_messages PUBLIC protobuf::libprotobuf)

graphkiln_proto_library(services "${GRAPHKILN_SERVICE_PROTOS}"
  LANGUAGE grpc GENERATE_EXTENSIONS .grpc.pb.h .grpc.pb.cc
  PLUGIN "protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>")
target_link_libraries(graphkiln_services PUBLIC graphkiln::messages gRPC::grpc++)

if(GRAPHKILN_SANITIZERS)
  # Generated code is slow to instrument. Accessors are inline, so their callers still check them.
  target_compile_options(graphkiln_messages PRIVATE -O0 -fno-sanitize=all)
endif()
