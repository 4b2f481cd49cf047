#include "models/graph/isomorphism.h"

#include <map>
#include <set>
#include <utility>

#include "tests/support/graphs.h"
#include "tests/support/matchers.h"

namespace graphkiln {
namespace {

template <typename Linked>
Graph GraphWhere(int nodes, Linked linked) {
  Graph graph = MakeGraph(nodes, {});
  for (int b = 0; b < nodes; ++b) {
    for (int a = 0; a < b; ++a) {
      if (linked(a, b)) AddEdge(graph, a, b);
    }
  }
  return graph;
}

// These two are strongly regular with the same parameters.
Graph Rook() {
  return GraphWhere(16, [](int a, int b) { return a / 4 == b / 4 || a % 4 == b % 4; });
}
Graph Shrikhande() {
  return GraphWhere(16, [](int a, int b) {
    const int row = (b / 4 - a / 4) & 3;
    const int column = (b - a) & 3;
    return (row % 2 == 1 && (column == 0 || column == row)) || (row == 0 && column % 2 == 1);
  });
}

Graph WithCopies(Graph graph, const Graph& part, int copies) {
  for (int copy = 0; copy < copies; ++copy) {
    for (const uint32_t end : part.edges()) graph.add_edges(graph.node_count() + end);
    graph.set_node_count(graph.node_count() + part.node_count());
  }
  return graph;
}

Graph WithHub(Graph graph) {
  const uint32_t hub = graph.node_count();
  for (uint32_t node = 0; node < hub; ++node) AddEdge(graph, node, hub);
  graph.set_node_count(hub + 1);
  return graph;
}

Graph Tree(int nodes, auto parent) {
  Graph graph = MakeGraph(nodes, {});
  for (int node = 1; node < nodes; ++node) AddEdge(graph, parent(node), node);
  return graph;
}

Graph RandomCubic(int nodes, Random& random) {
  std::vector<uint32_t> ends(3 * nodes);
  for (int i = 0; i < 3 * nodes; ++i) ends[i] = i / 3;
  while (Adjacency(nodes, ends).edge_count() < 3 * nodes / 2) random.Shuffle(ends);
  Graph graph = MakeGraph(nodes, {});
  graph.mutable_edges()->Assign(ends.begin(), ends.end());
  return graph;
}

TEST(IsomorphismTest, FindsThe156GraphsOnSixNodes) {
  std::vector<Adjacency> classes;
  std::map<uint64_t, int> class_of_hash;
  for (int bits = 0; bits < 1 << 15; ++bits) {
    const Adjacency graph(
        GraphWhere(6, [&](int a, int b) { return bits >> (b * (b - 1) / 2 + a) & 1; }));
    size_t found = 0;
    while (found < classes.size() && !Isomorphic(classes[found], graph)) ++found;
    if (found == classes.size()) classes.push_back(graph);
    ASSERT_EQ(class_of_hash.emplace(InvariantHash(graph), found).first->second, found);
  }
  EXPECT_EQ(classes.size(), 156);
  EXPECT_EQ(class_of_hash.size(), 156);
}

TEST(IsomorphismTest, FindsThe21CubicGraphsOnTenNodes) {
  Random random(1);
  std::vector<Adjacency> classes;
  for (int i = 0; i < 20000; ++i) {
    const Adjacency graph(RandomCubic(10, random));
    const auto same = [&](const Adjacency& known) { return Isomorphic(known, graph); };
    if (std::ranges::none_of(classes, same)) classes.push_back(graph);
  }
  EXPECT_EQ(classes.size(), 21);
}

TEST(IsomorphismTest, MatchesShuffledCopiesOfLargeSymmetricGraphs) {
  Random random(2);
  for (const Graph& graph : {
           MakeGraph(0, {}),
           MakeGraph(5000, {}),
           GridGraph(70, 70),
           GridGraph(1, 5000),
           CycleGraph(5000),
           StarGraph(5000),
           Tree(5000, [](int node) { return (node - 1) / 2; }),
           Tree(5000, [&](int node) { return random.Below(node); }),
           GraphWhere(500, [](int, int) { return true; }),
           GraphWhere(500, [](int a, int b) { return a / 2 != b / 2; }),
           GraphWhere(900, [](int a, int b) { return a / 30 == b / 30 || a % 30 == b % 30; }),
           WithHub(WithCopies({}, CycleGraph(5), 1000)),
           WithCopies(WithCopies({}, Rook(), 150), Shrikhande(), 150),
           RandomCubic(5000, random),
       }) {
    const Adjacency original(graph);
    const Adjacency copy(Shuffled(graph, random));
    EXPECT_TRUE(Isomorphic(original, copy)) << EdgeCount(graph);
    EXPECT_EQ(InvariantHash(original), InvariantHash(copy)) << EdgeCount(graph);
  }
}

TEST(IsomorphismTest, FindsTheOneDifferentPartAmongMany) {
  const Graph rooks = WithCopies({}, Rook(), 200);
  EXPECT_FALSE(Isomorphic(Adjacency(WithHub(WithCopies(rooks, Rook(), 1))),
                          Adjacency(WithHub(WithCopies(rooks, Shrikhande(), 1)))));
}

TEST(IsomorphismTest, GivesUpWhenTheEffortIsSpent) {
  const ColoredGraph rook(Rook());
  const ColoredGraph shrikhande(Shrikhande());
  EXPECT_EQ(IsomorphicWithin(rook, shrikhande, 100), std::nullopt);
  EXPECT_EQ(IsomorphicWithin(rook, shrikhande, 1'000'000), false);
}

TEST(InvariantHashTest, TellsRegularGraphsAndGridsApart) {
  Random random(3);
  std::set<uint64_t> hashes;
  for (int i = 0; i < 300; ++i) hashes.insert(InvariantHash(Adjacency(RandomCubic(200, random))));
  for (int rows = 1; rows <= 24; ++rows) {
    for (int columns = 1; columns <= rows; ++columns) {
      hashes.insert(InvariantHash(Adjacency(GridGraph(rows, columns))));
    }
  }
  EXPECT_EQ(hashes.size(), 600);
}

TEST(InvariantHashTest, KeepsTheValuesThatCheckpointsHold) {
  EXPECT_EQ(InvariantHash(Adjacency(MakeGraph(1, {}))), 8452972587380901775U);
  EXPECT_EQ(InvariantHash(Adjacency(GridGraph(10, 13))), 5270034818368519582U);
  EXPECT_EQ(InvariantHash(Adjacency(CycleGraph(100))), 3254986503679457702U);
  EXPECT_EQ(InvariantHash(Adjacency(Shrikhande())), 154440269076158695U);
}

}  // namespace
}  // namespace graphkiln
