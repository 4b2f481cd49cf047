#include "models/evaluation/baselines.h"

#include <algorithm>
#include <cmath>

#include "absl/container/flat_hash_set.h"

namespace graphkiln {

std::vector<const Graph*> BaselineTemplates(std::span<const Graph> graphs) {
  constexpr double kFewest = 4;
  constexpr double kMost = 100;
  constexpr double kCubedNodes = 2e10;
  double mean_cube = 1;
  for (const Graph& graph : graphs) mean_cube += std::pow(graph.node_count(), 3) / graphs.size();
  const size_t count = std::min(
      graphs.size(), static_cast<size_t>(std::clamp(kCubedNodes / mean_cube, kFewest, kMost)));

  std::vector<const Graph*> templates(count);
  for (size_t i = 0; i < count; ++i)
    templates[i] = &graphs[(2 * i + 1) * graphs.size() / (2 * count)];
  return templates;
}

Adjacency ErdosRenyiLike(const Adjacency& graph, Random random) {
  // Floyd's sampling, of pairs numbered b (b - 1) / 2 + a, needs one draw per edge at any density.
  const int64_t nodes = graph.node_count();
  const int64_t pairs = nodes * (nodes - 1) / 2;
  absl::flat_hash_set<int64_t> taken(graph.edge_count());
  std::vector<uint32_t> ends;
  for (int64_t last = pairs - graph.edge_count(); last < pairs; ++last) {
    auto pair = static_cast<int64_t>(random.Uniform() * (last + 1));
    if (taken.contains(pair)) pair = last;
    taken.insert(pair);
    const auto b = static_cast<int64_t>((1 + std::sqrt(1 + 8 * pair)) / 2);
    ends.push_back(pair - b * (b - 1) / 2);
    ends.push_back(b);
  }
  return {graph.node_count(), ends};
}

Adjacency BarabasiAlbertLike(const Adjacency& graph, Random random) {
  const int nodes = graph.node_count();
  std::vector<uint32_t> ends;  // Holds each node as often as its degree.
  std::vector<int> linked_to(nodes);
  for (int node = 1; node < nodes; ++node) {
    // The edges still to come are shared evenly among the nodes still to come.
    const int earlier_ends = static_cast<int>(ends.size());
    const int edges_left = graph.edge_count() - earlier_ends / 2;
    const int links = std::min(node, (edges_left + nodes - node - 1) / (nodes - node));
    for (int made = 0; made < links;) {
      const uint32_t target = links == node ? made : ends[random.Below(earlier_ends)];
      if (linked_to[target] == node) continue;
      linked_to[target] = node;
      ends.push_back(target);
      ends.push_back(node);
      ++made;
    }
  }
  return {nodes, ends};
}

}  // namespace graphkiln
