#include "models/graph/triangles.h"

namespace graphkiln {

Arcs::Arcs(const Adjacency& graph) : starts(graph.node_count() + 1) {
  heads.reserve(graph.edge_count());
  for (int node = 0; node < graph.node_count(); ++node) {
    for (const int other : graph.neighbors(node)) {
      if (Below(graph, node, other)) heads.push_back(other);
    }
    starts[node + 1] = static_cast<int>(heads.size());
  }
}

std::vector<int64_t> CountTriangles(const Adjacency& graph) {
  const Arcs arcs(graph);
  std::vector<int64_t> triangles(graph.node_count());
  std::vector<int> marked_by(graph.node_count(), -1);
  for (int a = 0; a < graph.node_count(); ++a) {
    for (const int b : arcs.HeadsOf(a)) marked_by[b] = a;
    for (const int b : arcs.HeadsOf(a)) {
      int64_t found = 0;
      for (const int c : arcs.HeadsOf(b)) {
        const bool closes = marked_by[c] == a;
        triangles[c] += closes;
        found += closes;
      }
      triangles[a] += found;
      triangles[b] += found;
    }
  }
  return triangles;
}

}  // namespace graphkiln
