graphkiln_library(layers NO_PRECOMPILED_HEADERS
  SOURCES bags.cc elementwise.cc embedding.cc gru.cc linear.cc lstm.cc parameters.cc projection.cc reshape.cc tape.cc
  DEPS graphkiln::kernels absl::inlined_vector)
