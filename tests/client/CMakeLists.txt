graphkiln_test(formats_test
  SOURCES formats/graph6_test.cc formats/graph_files_test.cc formats/node_link_test.cc
    formats/tu_folder_test.cc
  DEPS graphkiln::formats)
graphkiln_test(drawing_test SOURCES drawing/drawing_test.cc DEPS graphkiln::drawing)
graphkiln_test(cli_test SOURCES cli/option_flags_test.cc cli/progress_test.cc DEPS graphkiln::cli)

add_test(NAME networkx_test COMMAND pytest -q tests/client/formats/networkx_test.py
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(networkx_test PROPERTIES ENVIRONMENT GRAPHKILN=$<TARGET_FILE:graphkiln>)
