add_custom_target(fuzzers)

graphkiln_library(fuzz_support SOURCES entry.cc file_bundle.cc mutate_message.cc
  DEPS graphkiln::test_support)
graphkiln_library(fuzz_replay SOURCES replay.cc DEPS graphkiln::test_support)

# NAME_fuzzer is a fuzzer where there is libFuzzer, and elsewhere a test that runs its seeds.
function(graphkiln_fuzzer name library)
  set(program ${name}_fuzzer)
  graphkiln_program(${program} SOURCES ${program}.cc DEPS ${library} graphkiln::fuzz_support)
  set_target_properties(${program} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  target_precompile_headers(${program} REUSE_FROM library_headers)
  if(GRAPHKILN_SANITIZERS MATCHES fuzzer)
    target_link_options(${program} PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers ${program})
  else()
    target_link_libraries(${program} PRIVATE graphkiln::fuzz_replay)
    add_dependencies(tests ${program})
    add_test(NAME ${program} COMMAND ${program} ${CMAKE_CURRENT_SOURCE_DIR}/seeds/${name})
  endif()
endfunction()

graphkiln_fuzzer(chunks graphkiln::graph)
graphkiln_fuzzer(graph_files graphkiln::formats)
graphkiln_fuzzer(indexed graphkiln::indexed)
graphkiln_fuzzer(matrix graphkiln::formats)
graphkiln_fuzzer(network graphkiln::formats)
