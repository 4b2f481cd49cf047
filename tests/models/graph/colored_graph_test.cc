#include "models/graph/colored_graph.h"

#include <algorithm>
#include <set>

#include "models/graph/isomorphism.h"
#include "tests/support/graphs.h"
#include "tests/support/matchers.h"

namespace graphkiln {
namespace {

// Checks that the hashes agree with the answer.
bool Same(const Graph& a, const Graph& b, const Aspects& aspects = {}) {
  const ColoredGraph first(a, aspects);
  const ColoredGraph second(b, aspects);
  const bool same = Isomorphic(first, second);
  EXPECT_EQ(InvariantHash(first) == InvariantHash(second), same);
  return same;
}

// Expects the exact test and the hash both to find this many classes.
void ExpectClasses(const std::vector<Graph>& graphs, int expected) {
  std::vector<ColoredGraph> classes;
  std::set<uint64_t> hashes;
  for (const Graph& graph : graphs) {
    const ColoredGraph colored(graph);
    hashes.insert(InvariantHash(colored));
    const auto same = [&](const ColoredGraph& known) { return Isomorphic(known, colored); };
    if (std::ranges::none_of(classes, same)) classes.push_back(colored);
  }
  EXPECT_EQ(classes.size(), expected);
  EXPECT_EQ(hashes.size(), expected);
}

Graph Path(const std::vector<std::string>& nodes, const std::vector<std::string>& edges) {
  Graph graph = GridGraph(1, static_cast<int>(nodes.size()));
  *graph.mutable_node_labels() = LabelsOf(nodes);
  *graph.mutable_edge_labels() = LabelsOf(edges);
  return graph;
}

TEST(ColoredGraphTest, FindsThe218DirectedGraphsOfFourNodes) {
  std::vector<Graph> graphs;
  for (int mask = 0; mask < 1 << 12; ++mask) {
    Graph& graph = graphs.emplace_back(MakeGraph(4, {}));
    graph.set_directed(true);
    for (int bit = 0; bit < 12; ++bit) {
      if (mask >> bit & 1) AddEdge(graph, bit / 3, (bit / 3 + 1 + bit % 3) % 4);
    }
  }
  ExpectClasses(graphs, 218);
}

TEST(ColoredGraphTest, FindsThe66GraphsOfFourNodesWithTwoKindsOfEdge) {
  std::vector<Graph> graphs;
  for (int number = 0; number < 729; ++number) {
    Graph& graph = graphs.emplace_back(MakeGraph(4, {}));
    std::vector<std::string> labels;
    for (int b = 0, digits = number; b < 4; ++b) {
      for (int a = 0; a < b; ++a, digits /= 3) {
        if (digits % 3 == 0) continue;
        AddEdge(graph, a, b);
        labels.emplace_back(digits % 3 == 1 ? "single" : "double");
      }
    }
    *graph.mutable_edge_labels() = LabelsOf(labels);
  }
  ExpectClasses(graphs, 66);
}

TEST(ColoredGraphTest, LabelsCountByNameAndPlace) {
  const Graph graph = Path({"C", "C", "O"}, {"-", "="});
  EXPECT_TRUE(Same(graph, Path({"O", "C", "C"}, {"=", "-"})));
  EXPECT_FALSE(Same(graph, Path({"N", "N", "O"}, {"-", "="})));
  EXPECT_FALSE(Same(graph, Path({"C", "O", "C"}, {"-", "="})));
  EXPECT_FALSE(Same(graph, Path({"C", "C", "O"}, {"=", "-"})));
  EXPECT_TRUE(Same(graph, Path({"C", "C", "O"}, {"=", "-"}), {.edge_labels = false}));
  EXPECT_TRUE(Same(graph, GridGraph(1, 3), {.node_labels = false, .edge_labels = false}));
}

TEST(ColoredGraphTest, OppositeEdgesKeepTheirOwnLabels) {
  const auto mutual = [](const std::vector<std::string>& labels) {
    Graph graph = MakeGraph(3, {{0, 1}, {1, 0}, {1, 2}});
    graph.set_directed(true);
    *graph.mutable_edge_labels() = LabelsOf(labels);
    return graph;
  };
  EXPECT_FALSE(Same(mutual({"a", "b", "a"}), mutual({"b", "a", "a"})));
}

TEST(ColoredGraphTest, APlainGraphKeepsItsHash) {
  Graph graph = GridGraph(10, 13);
  graph.set_label("a class");
  EXPECT_EQ(InvariantHash(ColoredGraph(graph)), InvariantHash(Adjacency(graph)));
}

TEST(ColoredGraphTest, KeepsTheValuesThatCheckpointsHold) {
  Graph graph = Path({"C", "C", "O"}, {"-", "="});
  EXPECT_EQ(InvariantHash(ColoredGraph(graph)), 7166472271551459972U);
  graph.set_directed(true);
  EXPECT_EQ(InvariantHash(ColoredGraph(graph)), 7407502197412094210U);
}

}  // namespace
}  // namespace graphkiln
