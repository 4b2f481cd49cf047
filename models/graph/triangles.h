#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "models/graph/adjacency.h"

namespace graphkiln {

// Work that follows this order never walks a hub's list for each of its neighbours.
inline bool Below(const Adjacency& graph, int a, int b) {
  return std::pair(graph.degree(a), a) < std::pair(graph.degree(b), b);
}

// Each edge once, as an arc from its lower end.
struct Arcs {
  explicit Arcs(const Adjacency& graph);

  std::span<const int> HeadsOf(int node) const {
    return std::span(heads).subspan(starts[node], starts[node + 1] - starts[node]);
  }

  std::vector<int> starts;
  std::vector<int> heads;
};

// How many triangles each node is in.
std::vector<int64_t> CountTriangles(const Adjacency& graph);

}  // namespace graphkiln
