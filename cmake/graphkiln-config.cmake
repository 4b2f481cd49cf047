# find_package(graphkiln) provides graphkiln::client, which calls a server, and graphkiln::formats,
# which reads and writes files.
include(CMakeFindDependencyMacro)

# Prefer the libraries beside this package, which it was built with, to the system's copies.
list(PREPEND CMAKE_PREFIX_PATH ${CMAKE_CURRENT_LIST_DIR}/../../..)
find_dependency(Threads)
find_dependency(absl CONFIG)
find_dependency(Protobuf CONFIG)
find_dependency(gRPC CONFIG)
find_dependency(pugixml CONFIG)
list(POP_FRONT CMAKE_PREFIX_PATH)

include(${CMAKE_CURRENT_LIST_DIR}/graphkiln-targets.cmake)
