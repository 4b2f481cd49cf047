add_subdirectory(drawing)
add_subdirectory(formats)
add_subdirectory(cpp)
add_subdirectory(cli)
