#pragma once

#include <array>
#include <cstdint>

#include "models/graph/adjacency.h"

namespace graphkiln {

inline constexpr int kOrbits = 15;

// For each orbit of the connected graphlets of 2 to 4 nodes, numbered as by Przulj, how often a
// node takes that place in an induced subgraph, summed over the nodes.
std::array<int64_t, kOrbits> CountOrbits(const Adjacency& graph);

}  // namespace graphkiln
