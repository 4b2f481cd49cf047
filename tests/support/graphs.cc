#include "tests/support/graphs.h"

#include <algorithm>
#include <numeric>

namespace graphkiln {

Graph MakeGraph(int nodes, const std::vector<Edge>& edges) {
  Graph graph;
  graph.set_node_count(nodes);
  for (const auto [source, target] : edges) AddEdge(graph, source, target);
  return graph;
}

Graph GridGraph(int rows, int columns) {
  Graph graph = MakeGraph(rows * columns, {});
  for (int node = 0; node < rows * columns; ++node) {
    if (node % columns > 0) AddEdge(graph, node - 1, node);
    if (node >= columns) AddEdge(graph, node - columns, node);
  }
  return graph;
}

Graph CycleGraph(int nodes) {
  Graph graph = MakeGraph(nodes, {});
  for (int node = 0; node < nodes; ++node) AddEdge(graph, node, (node + 1) % nodes);
  return graph;
}

Graph StarGraph(int nodes) {
  Graph graph = MakeGraph(nodes, {});
  for (int leaf = 1; leaf < nodes; ++leaf) AddEdge(graph, 0, leaf);
  return graph;
}

Graph RandomGraph(int nodes, double probability, Random& random) {
  Graph graph = MakeGraph(nodes, {});
  for (int b = 0; b < nodes; ++b) {
    for (int a = 0; a < b; ++a) {
      if (random.Uniform() < probability) AddEdge(graph, a, b);
    }
  }
  return graph;
}

v1::Labels LabelsOf(const std::vector<std::string>& names) {
  v1::Labels labels;
  for (const std::string& name : names) {
    const int code = std::ranges::find(labels.names(), name) - labels.names().begin();
    if (code == labels.names_size()) labels.add_names(name);
    labels.add_codes(code);
  }
  return labels;
}

Graph Shuffled(const Graph& graph, Random& random) {
  std::vector<uint32_t> numbers(graph.node_count());
  std::iota(numbers.begin(), numbers.end(), 0);
  random.Shuffle(numbers);
  Graph shuffled = MakeGraph(graph.node_count(), {});
  for (const uint32_t end : graph.edges()) shuffled.add_edges(numbers[end]);
  return shuffled;
}

}  // namespace graphkiln
