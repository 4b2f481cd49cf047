#include <algorithm>
#include <numeric>

#include "tests/models/graphsage/support.h"
#include "tests/support/graphs.h"
#include "tests/support/matchers.h"

namespace graphkiln::graphsage {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr auto kInvalid = absl::StatusCode::kInvalidArgument;

double Accuracy(const Embedder& model, const Graph& graph) {
  const std::vector<float> chances =
      RowsOf(model, {.graph = Index(graph), .output = NodeQuery::Output::kProbabilities});
  const std::vector<std::string>& names = model.labels()->names;
  int right = 0;
  for (int node = 0; node < graph.node_count(); ++node) {
    const auto row = std::span(chances).subspan(node * names.size(), names.size());
    const v1::Labels& truth = graph.node_labels();
    right += names[std::ranges::max_element(row) - row.begin()] == truth.names(truth.codes(node));
  }
  return static_cast<double>(right) / graph.node_count();
}

class KindTest : public testing::TestWithParam<const char*> {};

TEST_P(KindTest, ClassifiesAGraphThatItNeverSaw) {
  v1::TrainRequest request = RequestFor(GetParam(), 80);
  request.mutable_options()->set_threads(2);
  ASSERT_OK_AND_ASSIGN(const auto model,
                       TrainAndLoad(InputFor(request, {Communities(150, 1), Communities(90, 2)})));
  EXPECT_OK(model->probe());
  EXPECT_GT(model->manifest().scores().at("validation_accuracy"), 0.8);
  EXPECT_THAT(model->manifest().notes(), Contains(HasSubstr("216 nodes to train on, 24 held out")));
  EXPECT_GT(Accuracy(*model, Communities(300, 3)), 0.85);
}

INSTANTIATE_TEST_SUITE_P(Kinds, KindTest, testing::ValuesIn(kKinds));

TEST(Learner, NeverReadsTheTestNodesLabels) {
  Graph graph = Communities(150, 1);
  for (int node = 0; node < 150; ++node) {
    graph.add_node_splits(static_cast<v1::Split>(v1::SPLIT_TRAIN + std::min(node / 30, 2)));
  }
  Graph spoiled = graph;
  for (int node = 60; node < 150; ++node)
    spoiled.mutable_node_labels()->set_codes(node, (node + 1) % 3);
  ASSERT_OK_AND_ASSIGN(const auto model, TrainAndLoad(InputFor(RequestFor("mean", 60), {graph})));
  ASSERT_OK_AND_ASSIGN(const auto other, TrainAndLoad(InputFor(RequestFor("mean", 60), {spoiled})));
  EXPECT_GT(model->manifest().graphsage().options().consistency(), 0);
  EXPECT_EQ(RowsOf(*model, {Index(graph)}), RowsOf(*other, {Index(graph)}));
  EXPECT_GT(model->manifest().scores().at("test_accuracy"), 0.8);
  EXPECT_LT(other->manifest().scores().at("test_accuracy"), 0.2);
}

TEST(Learner, LearnsSeveralLabelsWithSomeNodesUnlabelled) {
  Graph graph = Communities(240, 1);
  v1::Labels& labels = *graph.mutable_node_labels();
  labels.add_names("not c0");
  labels.clear_codes();
  for (int node = 0; node < 240; ++node) {
    const int before = labels.codes_size();
    if (node < 200) labels.add_codes(node % 3);
    if (node < 200 && node % 3 != 0) labels.add_codes(3);
    labels.add_counts(labels.codes_size() - before);
  }
  ASSERT_OK_AND_ASSIGN(const auto model, TrainAndLoad(InputFor(RequestFor("mean", 80), {graph})));
  EXPECT_TRUE(model->labels()->threshold.has_value());
  EXPECT_GT(model->manifest().scores().at("validation_micro_f1"), 0.85);
  EXPECT_THAT(model->manifest().notes(), Contains(HasSubstr("180 nodes to train on")));
}

TEST(Learner, BringsACommunityTogetherWithoutLabels) {
  Graph graph = Communities(150, 1);
  graph.clear_node_labels();
  ASSERT_OK_AND_ASSIGN(const auto model, TrainAndLoad(InputFor(RequestFor("mean", 80), {graph})));
  EXPECT_EQ(model->labels(), nullptr);
  const std::vector<float> rows = RowsOf(*model, {Index(Communities(150, 2))});
  const auto cosine = [&](int a, int b) {
    return std::inner_product(&rows[a * 20], &rows[a * 20 + 20], &rows[b * 20], 0.0);
  };
  int right = 0;
  for (int node = 0; node < 100; ++node) right += cosine(node, node + 3) > cosine(node, node + 1);
  EXPECT_GT(right, 85);
}

TEST(Learner, LearnsRolesFromABareDirectedEdgeList) {
  const auto chains = [](int count) {
    Graph graph = MakeGraph(3 * count, {});
    graph.set_directed(true);
    for (const char* name : {"first", "middle", "last"})
      graph.mutable_node_labels()->add_names(name);
    for (int node = 0; node < 3 * count; ++node) {
      graph.mutable_node_labels()->add_codes(node % 3);
      if (node % 3 != 2) AddEdge(graph, node, node + 1);
    }
    return graph;
  };
  ASSERT_OK_AND_ASSIGN(const auto model,
                       TrainAndLoad(InputFor(RequestFor("mean", 60), {chains(20)})));
  EXPECT_EQ(Accuracy(*model, chains(3)), 1);
  EXPECT_THAT(model->GraphFor(Index(CycleGraph(4))), FailsWith(kInvalid, "--directed"));
}

TEST(Learner, TakesFeaturesFromAnotherModel) {
  Graph graph = Communities(150, 1);
  graph.clear_node_features();
  v1::TrainRequest walks;
  walks.mutable_options()->set_threads(1);
  walks.mutable_node2vec()->set_dim(16);
  FakeHost host;
  TrainingInput input = InputFor(RequestFor("mean", 60), {graph});
  input.feature_model = LoadModel(Train(InputFor(walks, {graph}), host).value()).value();
  ASSERT_OK_AND_ASSIGN(const auto model, TrainAndLoad(input));
  EXPECT_GT(Accuracy(*model, graph), 0.9);
  input.feature_model = RandomModel(ManifestFor("mean", 3));
  EXPECT_THAT(TrainAndLoad(input), FailsWith(absl::StatusCode::kFailedPrecondition, "node2vec"));
}

TEST(Learner, ResumesExactlyAndFineTunes) {
  const Graph graph = Communities(90, 1);
  TrainingInput input = InputFor(RequestFor("mean", 60), {graph});
  FakeHost host;
  ASSERT_OK_AND_ASSIGN(const auto unbroken, TrainAndLoad(input));
  host.stop_after = 25;
  ASSERT_TRUE(absl::IsCancelled(Train(input, host).status()));
  input.snapshot = host.snapshot;
  ASSERT_OK_AND_ASSIGN(const auto resumed, TrainAndLoad(input));
  EXPECT_EQ(RowsOf(*resumed, {Index(graph)}), RowsOf(*unbroken, {Index(graph)}));

  FakeHost other_host;
  TrainingInput tuning = InputFor(RequestFor("mean", 1), {Communities(90, 2)});
  tuning.base_checkpoint = Train(input, other_host).value();
  ASSERT_OK_AND_ASSIGN(const auto tuned, TrainAndLoad(tuning));
  EXPECT_GT(Accuracy(*tuned, graph), 0.85);
  tuning.graphs[0].mutable_node_labels()->set_names(0, "new");
  ASSERT_OK_AND_ASSIGN(const auto relabelled, TrainAndLoad(tuning));
  EXPECT_THAT(relabelled->labels()->names, ElementsAre("c1", "c2", "new"));
  tuning.request.mutable_graphsage()->set_dim(64);
  EXPECT_THAT(TrainAndLoad(tuning), FailsWith(kInvalid, "fine-tuning keeps"));
}

TEST(Learner, RefusesWhatItCannotLearn) {
  const auto train = [](Graph graph, const v1::TrainRequest& request = RequestFor("mean", 1)) {
    return TrainAndLoad(InputFor(request, {std::move(graph)}));
  };
  EXPECT_THAT(train(MakeGraph(3, {})), FailsWith(kInvalid, "no edge"));
  Graph graph = Communities(30, 1);
  graph.mutable_node_splits()->Resize(30, v1::SPLIT_TEST);
  EXPECT_THAT(train(graph), FailsWith(kInvalid, "split \"train\""));
  graph.mutable_edge_weights()->Resize(EdgeCount(graph), -1);
  EXPECT_THAT(train(graph), FailsWith(kInvalid, "negative weight"));
  v1::TrainRequest request = RequestFor("symmetric", 1);
  request.mutable_gcn()->set_aggregator(v1::AGGREGATOR_POOL);
  EXPECT_THAT(train(CycleGraph(3), request), FailsWith(kInvalid, "no aggregator"));
}

}  // namespace
}  // namespace graphkiln::graphsage
