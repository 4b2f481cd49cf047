#include "tests/models/walks/support.h"
#include "tests/support/graphs.h"
#include "tests/support/matchers.h"

namespace graphkiln {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;

Graph Groups() {
  Random random(1);
  return PlantedGraph(8, 25, 0.3, 0.005, random);
}

// With features that say nothing of the graph.
Graph WithNoise(Graph graph, int width) {
  Random random(2);
  graph.mutable_node_features()->set_width(width);
  for (uint32_t i = 0; i < graph.node_count() * width; ++i) {
    graph.mutable_node_features()->add_values(random.Uniform() - 0.5);
  }
  return graph;
}

TEST(GraphGanTest, TheGameImprovesAPoorStart) {
  ASSERT_OK_AND_ASSIGN(
      const auto model,
      TrainTable(WithNoise(Groups(), 16),
                 "graphgan { start_from_features: true rounds: 30 node2vec { raw: true } }"));
  const auto& scores = model->manifest().scores();
  EXPECT_EQ(model->dimensions(), 16);
  EXPECT_LT(scores.at("start_validation_auc"), 0.6);
  EXPECT_GT(scores.at("validation_auc"), 0.75);
}

TEST(GraphGanTest, StopsAGameThatCollapsesAndKeepsItsStart) {
  FakeHost host;
  ASSERT_OK_AND_ASSIGN(
      const auto model,
      LoadTable(
          Train(InputFor(Groups(), "graphgan { discriminator_rate: 1 rounds: 1000 }"), host)));
  const auto& scores = model->manifest().scores();
  EXPECT_GT(host.last.validation_loss(), scores.at("start_validation_loss") + 0.1);
  EXPECT_EQ(scores.at("validation_auc"), scores.at("start_validation_auc"));
  EXPECT_EQ(scores.at("validation_loss"), scores.at("start_validation_loss"));
  EXPECT_LT(host.steps, 50);
  EXPECT_THAT(host.notes, Contains(HasSubstr("didn't improve")));
}

TEST(GraphGanTest, IsNeverWorseThanItsStart) {
  for (int seed = 0; seed < 5; ++seed) {
    ASSERT_OK_AND_ASSIGN(
        const auto model,
        TrainTable(Groups(),
                   absl::StrCat("graphgan { node2vec { dim: 16 walks: 2 } } options { seed: ", seed,
                                " }")));
    const auto& scores = model->manifest().scores();
    EXPECT_GE(scores.at("validation_auc"), scores.at("start_validation_auc"));
    EXPECT_LE(scores.at("validation_loss"), scores.at("start_validation_loss"));
  }
}

// The share of the generator's draws that are true neighbours.
double ShareOfNeighbors(const TableEmbedder& model) {
  const IndexedGraph::Pointer graph = model.GraphFor(nullptr).value();
  const std::unique_ptr<NeighborSampler> sampler = model.NewSampler();
  double linked = 0;
  for (uint32_t root = 0; root < graph->node_count(); ++root) {
    EXPECT_TRUE(sampler->Start(root, Random(root)));
    for (int drawn = 0; drawn < 20;) {
      const std::optional<NeighborSampler::Draw> draw = sampler->Advance();
      drawn += draw.has_value();
      linked += draw && graph->WeightOf(root, draw->node);
    }
  }
  return linked / (20 * graph->node_count());
}

TEST(GraphGanTest, TheGeneratorLearnsToDrawTrueNeighbours) {
  const auto share = [](const std::string& rate) {
    return ShareOfNeighbors(*TrainTable(Groups(),
                                        "graphgan { node2vec { dim: 16 walks: 5 } "
                                        "rounds: 50 generator_rate: " +
                                            rate + "} options { steps: 60 }")
                                 .value());
  };
  EXPECT_GT(share("0.1"), share("1e-9") + 0.1);
}

TEST(GraphGanTest, SaysWhenItHasNoEdgeToJudgeTheGameBy) {
  FakeHost host;
  ASSERT_OK(Train(InputFor(StarGraph(50), "graphgan {}"), host));
  EXPECT_THAT(host.notes, Contains(HasSubstr("wasn't played")));
}

TEST(GraphGanTest, RefusesAStartThatItCannotUse) {
  const auto refused = [](const char* text) {
    return FailsWith(absl::StatusCode::kInvalidArgument, text);
  };
  EXPECT_THAT(TrainTable(Groups(), "graphgan { start_from_features: true }"),
              refused("no features"));
  EXPECT_THAT(TrainTable(WithNoise(Groups(), 16),
                         "graphgan { start_from_features: true node2vec { dim: 8 } }"),
              refused("make it 17"));
}

}  // namespace
}  // namespace graphkiln
