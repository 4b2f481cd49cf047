find_package(GTest CONFIG REQUIRED)

add_custom_target(tests)
add_custom_target(benchmarks)

add_subdirectory(support)
add_subdirectory(models)
add_subdirectory(operations)
add_subdirectory(server)
add_subdirectory(client)
add_subdirectory(end_to_end)
add_subdirectory(benchmarks)
