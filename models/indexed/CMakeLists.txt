graphkiln_library(indexed
  SOURCES addition.cc appended_graph.cc column_map.cc graph_set.cc indexed_graph.cc kind.cc
    memory.cc merge.cc segment.cc segment_builder.cc
  DEPS graphkiln::graph)
