find_package(CLI11 CONFIG REQUIRED)

# Generated code drops the protos' comments, which are the flags' help, so embed them.
file(GLOB protos CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/proto/graphkiln/v1/*.proto)
add_custom_command(OUTPUT api_descriptors.cc
  COMMAND protobuf::protoc -I ${PROJECT_SOURCE_DIR}/proto --include_imports --include_source_info
    --descriptor_set_out=api.binpb ${protos}
  COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_descriptors.cmake
  DEPENDS ${protos} embed_descriptors.cmake
  VERBATIM)

graphkiln_library(cli
  SOURCES ${CMAKE_CURRENT_BINARY_DIR}/api_descriptors.cc commands.cc console.cc evaluate_command.cc
    evaluation_tables.cc file_commands.cc generator_commands.cc interrupts.cc job_commands.cc
    option_flags.cc progress.cc report.cc store_commands.cc
  DEPS graphkiln::client graphkiln::drawing graphkiln::formats)

graphkiln_program(graphkiln SOURCES main.cc DEPS graphkiln::cli CLI11::CLI11 absl::log_globals absl::log_initialize)
# Optimising CLI11 takes far longer than parsing a command line ever will.
target_compile_options(graphkiln PRIVATE -O0)
add_dependencies(graphkiln graphkiln_parquet)
set_target_properties(graphkiln PROPERTIES BUILD_RPATH "$ORIGIN/../lib")
