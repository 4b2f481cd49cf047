// Classic random graphs, each with as many nodes and edges as a given graph.
#pragma once

#include <span>
#include <vector>

#include "models/graph/adjacency.h"
#include "models/kernels/random.h"

namespace graphkiln {

// The graphs to imitate: up to 100, evenly spaced through a set that isn't empty. Large graphs get
// fewer, so that the baselines' spectra stay a small part of the work.
std::vector<const Graph*> BaselineTemplates(std::span<const Graph> graphs);

// Every such graph is equally likely.
Adjacency ErdosRenyiLike(const Adjacency& graph, Random random);

// Nodes arrive one by one, and each links to earlier nodes in proportion to their degrees.
Adjacency BarabasiAlbertLike(const Adjacency& graph, Random random);

}  // namespace graphkiln
