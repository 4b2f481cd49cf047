#include "models/evaluation/direction.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace graphkiln {
namespace {

Descriptor DegreeShares(const std::vector<int>& degrees) {
  std::vector<int64_t> counts(degrees.size());
  for (const int degree : degrees) ++counts[degree];
  return PerNode(counts, static_cast<int>(degrees.size()));
}

}  // namespace

void DescribeDirection(const Graph& graph, Shape& shape) {
  std::vector<Edge> arcs;
  for (int edge = 0; edge < EdgeCount(graph); ++edge) {
    const auto [source, target] = EdgeAt(graph, edge);
    if (source == target) continue;
    arcs.push_back({source, target});
    if (!graph.directed()) arcs.push_back({target, source});
  }
  std::ranges::sort(arcs);
  arcs.erase(std::ranges::unique(arcs).begin(), arcs.end());

  std::vector<int> in(std::max(1U, graph.node_count()));
  std::vector<int> out(in.size());
  for (const auto [source, target] : arcs) {
    ++out[source];
    ++in[target];
  }
  const int linked_pairs = std::exchange(shape.edges, static_cast<int>(arcs.size()));
  shape.mutual_edges = 2 * (shape.edges - linked_pairs);
  shape.descriptors[kInDegree] = DegreeShares(in);
  shape.descriptors[kOutDegree] = DegreeShares(out);
}

}  // namespace graphkiln
