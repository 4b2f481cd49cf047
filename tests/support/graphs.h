// Graphs for tests.
#pragma once

#include <string>
#include <vector>

#include "models/graph/graph.h"
#include "models/kernels/random.h"

namespace graphkiln {

Graph MakeGraph(int nodes, const std::vector<Edge>& edges);
Graph GridGraph(int rows, int columns);
Graph CycleGraph(int nodes);
Graph StarGraph(int nodes);

// Each pair of nodes is linked with this probability.
Graph RandomGraph(int nodes, double probability, Random& random);

// One label for each item, with codes in order of first appearance.
v1::Labels LabelsOf(const std::vector<std::string>& names);

// The same structure, with the nodes numbered at random.
Graph Shuffled(const Graph& graph, Random& random);

}  // namespace graphkiln
