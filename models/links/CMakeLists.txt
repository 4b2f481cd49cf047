graphkiln_library(links
  SOURCES link_query.cc score_rows.cc top_cursor.cc
  DEPS graphkiln::embedder graphkiln::kernels)
