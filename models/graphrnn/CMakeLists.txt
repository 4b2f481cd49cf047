graphkiln_library(graphrnn
  SOURCES
    corpus.cc family.cc frontier_network.cc generator.cc known_graphs.cc learner.cc loss.cc
    order.cc outline_prior.cc paper_network.cc probe.cc recipe.cc sampler.cc scoring.cc
    script_network.cc teacher.cc trainer.cc
  DEPS graphkiln::checkpoint graphkiln::graph graphkiln::layers graphkiln::training)
