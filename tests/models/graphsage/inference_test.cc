#include <cmath>
#include <numeric>

#include "tests/models/graphsage/support.h"
#include "tests/support/graphs.h"
#include "tests/support/matchers.h"

namespace graphkiln::graphsage {
namespace {

using ::testing::FloatNear;
using ::testing::Not;
using ::testing::Pointwise;

constexpr int kInputs = 19;
constexpr int kDim = 20;

auto Near(const std::vector<float>& expected) { return Pointwise(FloatNear(1e-5), expected); }

std::vector<float> Pick(const std::vector<float>& all, const std::vector<uint32_t>& rows) {
  std::vector<float> some;
  for (const uint32_t row : rows)
    some.insert(some.end(), &all[row * kDim], &all[row * kDim] + kDim);
  return some;
}

// Weighted and named, with a self-loop, and with its last node isolated.
Graph VariedGraph(bool directed) {
  Random random(1);
  Graph graph = RandomGraph(70, 0.08, random);
  graph.set_directed(directed);
  AddEdge(graph, 3, 3);
  graph.set_node_count(71);
  for (int i = 0; i < EdgeCount(graph); ++i) graph.add_edge_weights(0.1F + random.Uniform());
  for (int node = 0; node < 71; ++node) graph.add_node_ids(absl::StrCat("n", node));
  AddRandomFeatures(graph, kInputs, random);
  return graph;
}

// The same graph, with node i as node n - 1 - i.
Graph Reversed(const Graph& graph) {
  Graph reversed = graph;
  const int last = graph.node_count() - 1;
  for (uint32_t& end : *reversed.mutable_edges()) end = last - end;
  for (int node = 0; node <= last; ++node) {
    reversed.set_node_ids(node, graph.node_ids(last - node));
    std::copy_n(&graph.node_features().values()[(last - node) * kInputs], kInputs,
                &(*reversed.mutable_node_features()->mutable_values())[node * kInputs]);
  }
  return reversed;
}

class InferenceTest : public testing::TestWithParam<std::tuple<const char*, bool>> {
 protected:
  const v1::Manifest manifest_ =
      ManifestFor(std::get<0>(GetParam()), kInputs, std::get<1>(GetParam()));
  const std::unique_ptr<GnnEmbedder> model_ = RandomModel(manifest_);
  const Graph graph_ = VariedGraph(std::get<1>(GetParam()));
  const IndexedGraph::Pointer indexed_ = Index(graph_);
  const std::vector<float> all_ = RowsOf(*model_, {indexed_});
};

TEST_P(InferenceTest, AgreesWithTorchScript) {
  EXPECT_OK(model_->probe());
  ASSERT_NE(model_->engine().fused, nullptr);
  const auto script = RandomModel(manifest_, /*fused=*/false);
  EXPECT_THAT(RowsOf(*script, {indexed_}), Near(all_));
  const NodeQuery query{
      Index(WithSparseFeatures(graph_)), {{9, 70, 9, 3}}, NodeQuery::Output::kProbabilities};
  const std::vector<float> chances = RowsOf(*model_, query);
  EXPECT_THAT(RowsOf(*script, query), Near(chances));
  EXPECT_NEAR(std::reduce(chances.begin(), chances.end()), 4, 1e-5);
}

TEST_P(InferenceTest, IsTheSameAloneInABatchAndUnderAnyOrder) {
  EXPECT_NEAR(std::inner_product(all_.begin(), all_.end(), all_.begin(), 0.0), 71, 1e-3);
  EXPECT_THAT(RowsOf(*model_, {indexed_, {{70}}}), Near(Pick(all_, {70})));
  EXPECT_THAT(RowsOf(*model_, {indexed_, {{3, 8, 3}}}), Near(Pick(all_, {3, 8, 3})));
  EXPECT_THAT(RowsOf(*model_, {Index(WithSparseFeatures(graph_))}), Near(all_));
  EXPECT_THAT(RowsOf(*model_, {Index(Reversed(graph_)), {{67, 60}}}), Near(Pick(all_, {3, 10})));
}

TEST_P(InferenceTest, SamplesByTheSeedAndTheIdsAlone) {
  const auto sample = [&](NodeQuery query, uint64_t seed) {
    query.fan_out = {2, 3};
    query.seed = seed;
    return RowsOf(*model_, query);
  };
  const std::vector<float> sampled = sample({indexed_}, 1);
  EXPECT_THAT(sampled, Not(Near(all_)));
  EXPECT_THAT(sample({indexed_}, 2), Not(Near(sampled)));
  EXPECT_THAT(sample({Index(Reversed(graph_)), {{50, 60}}}, 1), Near(Pick(sampled, {20, 10})));
  EXPECT_THAT(RowsOf(*model_, {.graph = indexed_, .fan_out = {1000}}), Near(all_));
}

TEST_P(InferenceTest, AnswersForAnAddedNodeAsIfItHadBeenThere) {
  Graph edges = MakeGraph(2, {{0, 1}});
  edges.set_directed(graph_.directed());
  edges.add_node_ids("n5");
  edges.add_node_ids("n70");
  edges.add_edge_weights(2);
  ASSERT_OK_AND_ASSIGN(const IndexedGraph::Pointer grown, indexed_->With(edges));
  Graph whole = graph_;
  AddEdge(whole, 5, 70);
  whole.add_edge_weights(2);
  EXPECT_THAT(RowsOf(*model_, {grown, {{70, 5}}}),
              Near(Pick(RowsOf(*model_, {Index(whole)}), {70, 5})));
}

TEST_P(InferenceTest, SharesStepsAmongQueries) {
  std::vector<std::unique_ptr<Inference>> inferences;
  std::vector<std::unique_ptr<Cursor>> cursors;
  for (const uint32_t node : {4, 70, 11}) {
    inferences.push_back(model_->NewInference({indexed_, {{node}}}).value());
    cursors.push_back(inferences.back()->NewCursor());
  }
  std::vector<float> rows;
  for (int stage = 0; stage < inferences.front()->stages(); ++stage) {
    std::vector<Cursor*> busy;
    for (const auto& cursor : cursors) {
      cursor->Start(stage, 0);
      busy.push_back(cursor.get());
    }
    for (; !busy.empty(); std::erase_if(busy, std::mem_fn(&Cursor::done))) model_->Advance(busy);
    for (const auto& cursor : cursors) {
      const v1::Features taken = cursor->Take().value();
      rows.insert(rows.end(), taken.values().begin(), taken.values().end());
    }
  }
  EXPECT_THAT(rows, Near(Pick(all_, {4, 70, 11})));
}

INSTANTIATE_TEST_SUITE_P(Kinds, InferenceTest,
                         testing::Combine(testing::ValuesIn(kKinds), testing::Bool()));

TEST(Inference, TakesAHubInManySteps) {
  Random random(2);
  Graph star = StarGraph(20'001);
  AddRandomFeatures(star, 3, random);
  const IndexedGraph::Pointer graph = Index(star);
  for (const std::string kind : kKinds) {
    v1::Manifest manifest = ManifestFor(kind, 3);
    (kind == "symmetric" ? manifest.mutable_gcn() : manifest.mutable_graphsage())
        ->add_layer_widths(kDim);
    const auto model = RandomModel(manifest);
    const auto inference = model->NewInference({graph, {{0}}}).value();
    const std::unique_ptr<Cursor> cursor = inference->NewCursor();
    int steps = 0;
    v1::Features rows;
    for (int stage = 0; stage < inference->stages(); ++stage) {
      for (size_t block = 0; block < inference->blocks(stage); ++block) {
        steps = 0;
        for (cursor->Start(stage, block); !cursor->done(); ++steps)
          model->Advance({{cursor.get()}});
        rows = cursor->Take().value();
      }
    }
    EXPECT_GE(steps, 5) << kind;
    if (kind == "lstm") continue;  // TorchScript would take seconds.
    EXPECT_THAT(rows.values(),
                Near(RowsOf(*RandomModel(manifest, /*fused=*/false), {graph, {{0}}})))
        << kind;
  }
}

TEST(Inference, RefusesWhatItCannotAnswer) {
  constexpr auto kInvalid = absl::StatusCode::kInvalidArgument;
  const auto model = RandomModel(ManifestFor("mean", kInputs));
  Graph graph = VariedGraph(false);
  EXPECT_THAT(model->GraphFor(nullptr), FailsWith(kInvalid, "name a dataset"));
  EXPECT_THAT(model->GraphFor(Index(CycleGraph(3))), FailsWith(kInvalid, "no features"));
  EXPECT_THAT(InferRows(*model, {.graph = Index(graph), .fan_out = {1, 2, 3}}),
              FailsWith(kInvalid, "2 hops"));
  EXPECT_THAT(InferRows(*RandomModel(ManifestFor("mean", 4)), {Index(graph)}),
              FailsWith(kInvalid, "have 19 features each, but the model was trained on 4"));
  graph.mutable_node_features()->set_values(70 * kInputs, 3e38F);
  EXPECT_THAT(InferRows(*model, {Index(graph)}), FailsWith(kInvalid, "\"n70\" overflowed"));
  graph.set_edge_weights(0, -1);
  EXPECT_THAT(InferRows(*model, {Index(graph)}), FailsWith(kInvalid, "negative weight"));
}

}  // namespace
}  // namespace graphkiln::graphsage
