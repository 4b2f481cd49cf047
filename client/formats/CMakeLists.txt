graphkiln_library(formats
  SOURCES format.cc graph6.cc graph_files.cc labels.cc node_link_reader.cc node_link_writer.cc
    output_file.cc svg_sheet.cc text_file.cc tu_folder.cc
  DEPS graphkiln::graph
  PRIVATE_DEPS graphkiln::drawing)
