graphkiln_library(test_support
  SOURCES files.cc graphs.cc
  DEPS graphkiln::graph GTest::gmock)

graphkiln_library(server_process SOURCES server_process.cc DEPS graphkiln::system)
target_compile_definitions(graphkiln_server_process
  PRIVATE GRAPHKILN_SERVER_PROGRAM="$<TARGET_FILE:graphkiln-server>")
add_dependencies(graphkiln_server_process graphkiln-server)

if(GRAPHKILN_SANITIZERS MATCHES thread)
  add_library(thread_sanitizer OBJECT thread_sanitizer.cc)
  target_link_libraries(thread_sanitizer PRIVATE graphkiln_settings)
  target_link_libraries(graphkiln_test_support INTERFACE $<TARGET_OBJECTS:thread_sanitizer>)
  add_dependencies(graphkiln_test_support thread_sanitizer)
endif()
