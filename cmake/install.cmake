# What `cmake --install` installs. The result can be moved: its parts find each other by relative
# paths.
include(CMakePackageConfigHelpers)

set(programs graphkiln graphkiln-server graphkiln_parquet)
# With one run path for both trees, CMake pads it with no empty entry, which would mean the working
# folder.
set_target_properties(${programs} PROPERTIES
  INSTALL_RPATH "$ORIGIN/../lib" INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS ${programs} RUNTIME DESTINATION bin LIBRARY DESTINATION lib)

install(FILES LICENSE DESTINATION share/graphkiln)
install(DIRECTORY models/pretrained/ DESTINATION share/graphkiln/models
  FILES_MATCHING PATTERN *.pt PATTERN __pycache__ EXCLUDE)
install(DIRECTORY proto/graphkiln DESTINATION share/graphkiln/proto FILES_MATCHING PATTERN *.proto)
install(DIRECTORY ${PROJECT_BINARY_DIR}/proto/graphkiln DESTINATION include
  FILES_MATCHING PATTERN *.h)

# The client's libraries, and every other of ours that they link.
set(waiting client formats)
while(waiting)
  list(POP_FRONT waiting name)
  get_target_property(exported graphkiln_${name} EXPORT_NAME)
  if(NOT exported)
    set_target_properties(graphkiln_${name} PROPERTIES EXPORT_NAME ${name})
    install(TARGETS graphkiln_${name} EXPORT graphkiln
      ARCHIVE DESTINATION lib INCLUDES DESTINATION include)
    get_target_property(folder graphkiln_${name} SOURCE_DIR)
    list(APPEND header_patterns ${folder}/*.h)
    get_target_property(linked graphkiln_${name} INTERFACE_LINK_LIBRARIES)
    string(REGEX MATCHALL "graphkiln(::|_)[a-z0-9_]+" linked "${linked}")
    list(TRANSFORM linked REPLACE "^graphkiln(::|_)" "")
    list(APPEND waiting ${linked})
  endif()
endwhile()

configure_file(cmake/install_headers.cmake.in install_headers.cmake @ONLY)
install(SCRIPT ${PROJECT_BINARY_DIR}/install_headers.cmake)

install(EXPORT graphkiln NAMESPACE graphkiln:: FILE graphkiln-targets.cmake
  DESTINATION lib/cmake/graphkiln)
write_basic_package_version_file(graphkiln-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/graphkiln-config.cmake ${PROJECT_BINARY_DIR}/graphkiln-config-version.cmake
  DESTINATION lib/cmake/graphkiln)
