add_subdirectory(graph)
