#include <cmath>

#include "models/graph/summary.h"
#include "tests/support/graphs.h"
#include "tests/support/matchers.h"

namespace graphkiln {
namespace {

using ::testing::ElementsAre;
constexpr auto kInvalid = absl::StatusCode::kInvalidArgument;

absl::Status Admit(Graph graph) {
  v1::DataSummary summary;
  return AdmitGraph(graph, summary);
}

TEST(AdmitGraphTest, MergesRepeatsWithTheirAttributesAndCountsLoops) {
  Graph graph = MakeGraph(3, {{0, 1}, {1, 0}, {2, 2}, {1, 2}});
  for (const float weight : {1, 1, 2, 3}) graph.add_edge_weights(weight);
  for (const char* name : {"a", "b"}) graph.mutable_edge_labels()->add_names(name);
  for (const int code : {0, 0, 0, 1}) graph.mutable_edge_labels()->add_codes(code);
  v1::DataSummary summary;
  ASSERT_OK(AdmitGraph(graph, summary));
  EXPECT_THAT(graph.edges(), ElementsAre(0, 1, 2, 2, 1, 2));
  EXPECT_THAT(graph.edge_weights(), ElementsAre(1, 2, 3));
  EXPECT_THAT(graph.edge_labels().codes(), ElementsAre(0, 0, 1));
  EXPECT_EQ(summary.edges(), 3);
  EXPECT_EQ(summary.repeated_edges(), 1);
  EXPECT_EQ(summary.self_loops(), 1);
  EXPECT_TRUE(summary.edge_labels());
}

TEST(AdmitGraphTest, KeepsTheFirstCopiesOfALargeGraphInOrder) {
  const Graph grid = GridGraph(200, 200);
  Graph graph = grid;
  for (int i = 0; i < EdgeCount(grid); ++i) {
    AddEdge(graph, EdgeAt(grid, i).target, EdgeAt(grid, i).source);
  }
  v1::DataSummary summary;
  ASSERT_OK(AdmitGraph(graph, summary));
  EXPECT_TRUE(graph.SerializeAsString() == grid.SerializeAsString());
}

TEST(AdmitGraphTest, KeepsBothDirectionsOfADirectedPair) {
  Graph graph = MakeGraph(2, {{0, 1}, {1, 0}});
  graph.set_directed(true);
  v1::DataSummary summary;
  ASSERT_OK(AdmitGraph(graph, summary));
  EXPECT_EQ(summary.edges(), 2);
}

TEST(AdmitGraphTest, RefusesCopiesThatDisagree) {
  Graph graph = MakeGraph(2, {{0, 1}, {1, 0}});
  for (const float weight : {1, 2}) graph.add_edge_weights(weight);
  EXPECT_THAT(Admit(graph), FailsWith(kInvalid, "repeated with another weight"));
}

TEST(AdmitGraphTest, NamesTheFieldThatIsWrong) {
  EXPECT_THAT(Admit(MakeGraph(2, {{0, 1}, {1, 2}})),
              FailsWith(kInvalid, "graph 0: edge 1 goes to node 2, but node_count is 2"));
  EXPECT_THAT(Admit(MakeGraph(2'000'000'000, {})), FailsWith(kInvalid, "the limit is"));

  Graph graph = MakeGraph(2, {});
  graph.add_edges(0);
  EXPECT_THAT(Admit(graph), FailsWith(kInvalid, "two for each edge"));

  graph = MakeGraph(2, {});
  for (const char* id : {"x", "x"}) graph.add_node_ids(id);
  EXPECT_THAT(Admit(graph), FailsWith(kInvalid, "\"x\" twice"));

  graph = MakeGraph(1, {});
  graph.mutable_node_labels()->add_codes(0);
  EXPECT_THAT(Admit(graph), FailsWith(kInvalid, "node_labels: codes[0] is 0"));

  graph = MakeGraph(1, {});
  graph.mutable_node_features()->set_width(1);
  graph.mutable_node_features()->add_values(NAN);
  EXPECT_THAT(Admit(graph), FailsWith(kInvalid, "node_features: values[0] is nan"));
}

}  // namespace
}  // namespace graphkiln
