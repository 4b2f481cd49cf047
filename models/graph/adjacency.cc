#include "models/graph/adjacency.h"

#include <numeric>
#include <utility>

namespace graphkiln {

Adjacency::Adjacency(int node_count, std::span<const uint32_t> ends) : starts_(node_count + 1) {
  std::vector<int> starts(node_count + 1);
  for (const uint32_t end : ends) ++starts[end + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());

  std::vector<int> unsorted(ends.size());
  std::vector<int> next = starts;
  for (size_t i = 0; i < ends.size(); ++i) unsorted[next[ends[i]]++] = ends[i ^ 1];

  // Transposing a symmetric matrix sorts its rows, which brings repeats together.
  neighbors_.resize(ends.size());
  next = starts;
  for (int node = 0; node < node_count; ++node) {
    for (int i = starts[node]; i < starts[node + 1]; ++i) {
      const int other = unsorted[i];
      const bool repeats = next[other] > starts[other] && neighbors_[next[other] - 1] == node;
      if (other != node && !repeats) neighbors_[next[other]++] = node;
    }
  }

  int kept = 0;
  for (int node = 0; node < node_count; ++node) {
    for (int i = starts[node]; i < next[node]; ++i) neighbors_[kept++] = neighbors_[i];
    starts_[node + 1] = kept;
  }
  neighbors_.resize(kept);
}

std::vector<int64_t> CountTriangles(const Adjacency& graph) {
  // Each edge points to its end of higher degree, so that no hub's list is walked many times.
  const int nodes = graph.node_count();
  std::vector<int> starts(nodes + 1);
  std::vector<int> targets;
  targets.reserve(graph.edge_count());
  for (int a = 0; a < nodes; ++a) {
    for (const int b : graph.neighbors(a)) {
      if (std::pair(graph.degree(a), a) < std::pair(graph.degree(b), b)) targets.push_back(b);
    }
    starts[a + 1] = static_cast<int>(targets.size());
  }
  const auto above = [&](int node) {
    return std::span(targets).subspan(starts[node], starts[node + 1] - starts[node]);
  };

  std::vector<int64_t> triangles(nodes);
  std::vector<int> marked_by(nodes, -1);
  for (int a = 0; a < nodes; ++a) {
    for (const int b : above(a)) marked_by[b] = a;
    for (const int b : above(a)) {
      int64_t found = 0;
      for (const int c : above(b)) {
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
