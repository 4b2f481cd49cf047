graphkiln_library(layers
  SOURCES embedding.cc gru.cc linear.cc parameters.cc projection.cc reshape.cc tape.cc
  DEPS graphkiln::kernels absl::inlined_vector)
