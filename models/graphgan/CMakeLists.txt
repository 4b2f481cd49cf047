graphkiln_library(graphgan
  SOURCES family.cc game.cc graph_softmax.cc learner.cc model.cc search_tree.cc
  DEPS graphkiln::walks)
