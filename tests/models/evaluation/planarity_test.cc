#include "models/evaluation/planarity.h"

#include "boost/graph/adjacency_list.hpp"
#include "boost/graph/boyer_myrvold_planar_test.hpp"
#include "gtest/gtest.h"
#include "tests/support/graphs.h"

namespace graphkiln {
namespace {

bool BoostSaysPlanar(const Graph& graph) {
  boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS> copy(graph.node_count());
  for (int i = 0; i < EdgeCount(graph); ++i) {
    boost::add_edge(EdgeAt(graph, i).source, EdgeAt(graph, i).target, copy);
  }
  return boost::boyer_myrvold_planarity_test(copy);
}

TEST(PlanarityTest, KnowsKuratowskisGraphsFromPlanarOnes) {
  Random random(1);
  Graph utilities = MakeGraph(6, {});
  for (int edge = 0; edge < 9; ++edge) AddEdge(utilities, edge / 3, 3 + edge % 3);
  Graph crossed = GridGraph(10, 10);
  AddEdge(crossed, 22, 77);
  for (const Graph& graph : {RandomGraph(5, 1, random), utilities, crossed}) {
    EXPECT_FALSE(IsPlanar(Adjacency(graph))) << graph.node_count();
  }
  for (const Graph& graph : {MakeGraph(0, {}), RandomGraph(4, 1, random), GridGraph(100, 100),
                             StarGraph(100'000), CycleGraph(100'000)}) {
    EXPECT_TRUE(IsPlanar(Adjacency(Shuffled(graph, random)))) << graph.node_count();
  }
}

// Each graph grows by the random edges that keep it planar, so all cases lie near the boundary.
TEST(PlanarityTest, AgreesWithBoost) {
  Random random(1);
  for (int trial = 0; trial < 60; ++trial) {
    const int nodes = 5 + trial / 2;
    Graph graph = MakeGraph(nodes, {});
    for (int attempt = 0; attempt < 6 * nodes; ++attempt) {
      Graph grown = graph;
      AddEdge(grown, random.Below(nodes), random.Below(nodes));
      if (Adjacency(grown).edge_count() == EdgeCount(graph)) continue;
      const bool planar = BoostSaysPlanar(grown);
      ASSERT_EQ(IsPlanar(Adjacency(Shuffled(grown, random))), planar) << grown.ShortDebugString();
      if (planar) graph = grown;
    }
  }
}

}  // namespace
}  // namespace graphkiln
