graphkiln_library(drawing
  SOURCES chart.cc layout.cc markup.cc sheet.cc stress.cc
  DEPS graphkiln::graph)
