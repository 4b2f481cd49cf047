# A user's project, which knows Graphkiln only as an installed package.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

find_package(graphkiln 0.1 REQUIRED)

add_executable(consumer main.cc)
target_link_libraries(consumer PRIVATE graphkiln::client graphkiln::formats)
