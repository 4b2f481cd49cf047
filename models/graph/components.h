#pragma once

#include <vector>

#include "models/graph/adjacency.h"

namespace graphkiln {

// The nodes of each connected component, in breadth-first order from its lowest node.
std::vector<std::vector<int>> ConnectedComponents(const Adjacency& graph);

}  // namespace graphkiln
