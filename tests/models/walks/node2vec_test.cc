#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "models/walks/stored_table.h"
#include "tests/models/walks/support.h"
#include "tests/support/graph_text.h"
#include "tests/support/graphs.h"
#include "tests/support/matchers.h"

namespace graphkiln {
namespace {

using ::absl::StatusCode;
using ::testing::Contains;
using ::testing::Each;
using ::testing::HasSubstr;

constexpr int kGroupSize = 25;

Graph Groups() {
  Random random(1);
  return PlantedGraph(4, kGroupSize, 0.3, 0.01, random);
}

// What both families must do alike.
class TableFamilyTest : public ::testing::TestWithParam<std::string> {
 protected:
  static std::string Request(const std::string& node2vec = "", const std::string& options = "") {
    const std::string inner = "node2vec {" + node2vec + "}";
    return (GetParam() == "node2vec" ? inner : "graphgan { rounds: 3 " + inner + "}") +
           " options {" + options + "}";
  }
};
INSTANTIATE_TEST_SUITE_P(, TableFamilyTest, ::testing::Values("node2vec", "graphgan"),
                         [](const auto& info) { return info.param; });

TEST_P(TableFamilyTest, FindsPlantedGroups) {
  for (const char* options : {"", "raw: true", "dim: 17 p: 0.5 q: 2", "dim: 4"}) {
    ASSERT_OK_AND_ASSIGN(const auto model, TrainTable(Groups(), Request(options, "threads: 2")));
    EXPECT_OK(model->probe());
    EXPECT_GT(ShareNearOwnGroup(*model, kGroupSize), 0.9) << options;
  }
}

TEST_P(TableFamilyTest, LearnsFromWeights) {
  Random random(1);
  Graph graph = RandomGraph(4 * kGroupSize, 0.5, random);
  for (int i = 0; i < EdgeCount(graph); ++i) {
    const auto [a, b] = EdgeAt(graph, i);
    graph.add_edge_weights(a / kGroupSize == b / kGroupSize ? 50 : 1);
  }
  const auto share = [&](const char* options) {
    return ShareNearOwnGroup(*TrainTable(graph, Request(options)).value(), kGroupSize);
  };
  EXPECT_GT(share("dim: 32"), 0.95);
  EXPECT_LT(share("dim: 32 ignore_weights: true"), 0.5);
  EXPECT_GT(share("dim: 32 ignore_weights: true min_weight: 2"), 0.95);
}

TEST_P(TableFamilyTest, LearnsADirectedGraphWithDeadEnds) {
  Graph graph = Groups();
  graph.set_directed(true);
  // Every tenth node is a dead end, and other edges point either way.
  for (int end = 0; end < graph.edges_size(); end += 2) {
    if (graph.edges(end) % 10 == 0 || (graph.edges(end + 1) % 10 != 0 && end % 4 == 0)) {
      graph.mutable_edges()->SwapElements(end, end + 1);
    }
  }
  ASSERT_OK_AND_ASSIGN(const auto model, TrainTable(graph, Request("dim: 32")));
  EXPECT_GT(ShareNearOwnGroup(*model, kGroupSize), 0.8);
  EXPECT_NE(AllVectors(*model),
            AllVectors(*TrainTable(graph, Request("dim: 32 ignore_direction: true")).value()));
}

TEST_P(TableFamilyTest, KeepsManyComponentsApartAndGivesIsolatedNodesZeros) {
  Random random(1);
  Graph graph = PlantedGraph(100, 4, 1, 0, random);
  graph.set_node_count(404);
  AddEdge(graph, 403, 403);
  FakeHost host;
  ASSERT_OK_AND_ASSIGN(const auto model,
                       LoadTable(Train(InputFor(graph, Request("dim: 64")), host)));
  EXPECT_GT(ShareNearOwnGroup(*model, 4), 0.99);
  EXPECT_THAT(std::span(model->vectors()[400], 4 * 64), Each(0));
  EXPECT_THAT(host.notes, Contains(HasSubstr("4 of the 404 nodes have no edge")));
}

TEST_P(TableFamilyTest, TrainsOnAStarWith100000Leaves) {
  Graph star = StarGraph(100'001);
  for (int leaf = 1; leaf < 2000; leaf += 2) AddEdge(star, leaf, leaf + 1);
  ASSERT_OK_AND_ASSIGN(const auto model,
                       TrainTable(star, Request("dim: 16 walks: 1 walk_length: 10 q: 2")));
  EXPECT_TRUE(std::ranges::all_of(AllVectors(*model), [](float x) { return std::abs(x) < 100; }));
  EXPECT_GT(model->manifest().scores().at("validation_auc"), 0.5);
}

TEST_P(TableFamilyTest, InPopularityEdgesWithinACliqueCountForLittle) {
  // A clique of 20 and a star with 9 leaves, in a graph so sparse that the clique is no accident.
  Random random(1);
  Graph graph = RandomGraph(20, 1, random);
  graph.set_node_count(4030);
  for (int leaf = 21; leaf < 30; ++leaf) AddEdge(graph, 20, leaf);
  for (int node = 30; node < 4030; node += 2) AddEdge(graph, node, node + 1);
  ASSERT_OK_AND_ASSIGN(const auto model, TrainTable(graph, Request("dim: 8", "steps: 1")));
  const auto popularity = [&](int node) { return model->vectors()[node][7]; };
  EXPECT_GT(popularity(20), 3 * popularity(21));
  EXPECT_EQ(popularity(21), popularity(30));
  EXPECT_GT(popularity(0), 0);
  EXPECT_LT(popularity(0), popularity(20) * 2 / 3);
}

TEST_P(TableFamilyTest, WithNoTrianglesPopularityFollowsDegree) {
  const Graph path = MakeGraph(3, {{0, 1}, {1, 2}});
  ASSERT_OK_AND_ASSIGN(const auto model, TrainTable(path, Request("dim: 8", "steps: 1")));
  EXPECT_FLOAT_EQ(model->vectors()[1][7] / model->vectors()[0][7], std::log(3) / std::log(2));
}

TEST_P(TableFamilyTest, TrainsOnOneEdge) {
  ASSERT_OK_AND_ASSIGN(const auto model, TrainTable(MakeGraph(2, {{0, 1}}), Request()));
  EXPECT_TRUE(std::isfinite(ScoreOf(*model, 0, 1)));
  EXPECT_FALSE(model->manifest().scores().contains("validation_auc"));
}

TEST_P(TableFamilyTest, ResumesExactlyFromAnyStep) {
  const TrainingInput input = InputFor(Groups(), Request("dim: 16 walks: 3"));
  FakeHost unbroken;
  const std::vector<float> expected = AllVectors(*LoadTable(Train(input, unbroken)).value());
  for (int steps = 1; steps <= unbroken.steps; ++steps) {
    FakeHost host;
    host.stop_after = steps;
    ASSERT_THAT(Train(input, host), FailsWith(StatusCode::kCancelled, "stopped"));
    TrainingInput rest = input;
    rest.snapshot = std::exchange(host, {}).snapshot;
    EXPECT_EQ(AllVectors(*LoadTable(Train(rest, host)).value()), expected) << steps;
  }
}

TEST_P(TableFamilyTest, PreviewsLeaveTheResultAlone) {
  FakeHost host;
  host.tick = absl::Seconds(1);
  ASSERT_OK_AND_ASSIGN(
      const auto model,
      LoadTable(Train(
          InputFor(Groups(), Request("dim: 16 walks: 3", "preview_every { seconds: 1 }")), host)));
  EXPECT_EQ(AllVectors(*model),
            AllVectors(*TrainTable(Groups(), Request("dim: 16 walks: 3")).value()));
  ASSERT_GE(host.previews.size(), 3);
  for (const std::string& preview : host.previews) EXPECT_OK(LoadTable(preview));
}

TEST_P(TableFamilyTest, FitsItsPhasesIntoATimeBudget) {
  FakeHost host;
  ASSERT_OK_AND_ASSIGN(
      const auto model,
      LoadTable(Train(
          InputFor(Groups(), Request("dim: 16 walks: 1000", "time_budget { nanos: 200000000 }")),
          host)));
  EXPECT_NEAR(host.steps, 20, 1);
  EXPECT_GT(ShareNearOwnGroup(*model, kGroupSize), 0.95);
}

TEST_P(TableFamilyTest, StartsFromAModelOfASmallerGraph) {
  FakeHost host;
  Graph grown = Groups();
  grown.set_node_count(101);
  for (int node = 0; node < 5; ++node) AddEdge(grown, node, 100);
  TrainingInput input = InputFor(grown, Request("walks: 1"));
  input.base_checkpoint = Train(InputFor(Groups(), "node2vec { dim: 24 }"), host).value();
  ASSERT_OK_AND_ASSIGN(const auto model, LoadTable(Train(input, host)));
  const auto base = LoadTable(input.base_checkpoint).value();
  EXPECT_EQ(model->dimensions(), 24);
  EXPECT_GT(
      std::inner_product(base->vectors()[7], base->vectors()[7] + 23, model->vectors()[7], 0.0), 8);
  EXPECT_GT(ScoreOf(*model, 100, 10), ScoreOf(*model, 100, 60) + 3);
}

TEST_P(TableFamilyTest, PointsToGraphSageForAnotherGraph) {
  ASSERT_OK_AND_ASSIGN(const auto model, TrainTable(Groups(), Request("dim: 16", "steps: 1")));
  EXPECT_OK(model->GraphFor(Indexed(Groups())));
  EXPECT_THAT(model->GraphFor(Indexed(CycleGraph(100))),
              FailsWith(StatusCode::kFailedPrecondition, "GraphSAGE"));
  EXPECT_THAT(model->advice_on_unknown_ids(), HasSubstr("GraphSAGE"));
}

TEST_P(TableFamilyTest, RefusesWhatItCannotLearn) {
  const auto refused = [](const char* text) {
    return FailsWith(StatusCode::kInvalidArgument, text);
  };
  EXPECT_THAT(TrainTable(Groups(), Request("p: -1")), refused("node2vec.p is -1"));
  EXPECT_THAT(TrainTable(Groups(), Request("q: nan")), refused("node2vec.q is nan"));
  EXPECT_THAT(TrainTable(Groups(), Request("min_weight: 4")), refused("no weights"));
  EXPECT_THAT(TrainTable(MakeGraph(3, {{1, 1}}), Request()), refused("nothing to learn"));
  EXPECT_THAT(TrainTable(MakeGraph(50'000'000, {{0, 1}}), Request()), refused("lower dim"));
  const Graph signs = GraphOf("node_count: 3 edges: [0,1, 1,2] edge_weights: [1, -2]");
  EXPECT_THAT(TrainTable(signs, Request()), refused(R"(from "1" to "2" weighs -2)"));
  EXPECT_THAT(TrainTable(signs, Request("min_weight: 5")), refused("leaves no edge"));
  EXPECT_OK(TrainTable(signs, Request("min_weight: 0")));
}

TEST(StoredTableTest, ServesWhatTheTorchScriptSaysWhereThatIsNotTheTable) {
  kernels::Table table(3, 2);
  table[2][1] = 5;
  v1::Manifest manifest;
  manifest.mutable_node2vec()->mutable_options()->set_dim(2);
  CheckpointParts parts = walks::TableParts(manifest, walks::PackGraphs({CycleGraph(3)}), table);
  parts.source =
      "def forward(self, nodes: Tensor) -> Tensor:\n"
      "    return 2 * self.vectors.index_select(0, nodes)[:, :2]\n";
  ASSERT_OK_AND_ASSIGN(const auto model, LoadTable(WriteCheckpoint(parts)));
  EXPECT_THAT(model->probe(), FailsWith(StatusCode::kDataLoss, "`forward`"));
  EXPECT_THAT(AllVectors(*model), ::testing::ElementsAre(0, 0, 0, 0, 0, 10));
  parts.extra_files.clear();
  EXPECT_THAT(LoadTable(WriteCheckpoint(parts)), FailsWith(StatusCode::kDataLoss, "graph.pb"));
}

}  // namespace
}  // namespace graphkiln
