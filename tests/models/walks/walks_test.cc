#include <cmath>
#include <numeric>

#include "models/graph/components.h"
#include "models/kernels/tables.h"
#include "models/walks/alias_table.h"
#include "models/walks/holdout.h"
#include "models/walks/logistic.h"
#include "models/walks/walker.h"
#include "tests/models/walks/support.h"
#include "tests/support/graph_text.h"
#include "tests/support/graphs.h"
#include "tests/support/matchers.h"

namespace graphkiln::walks {
namespace {

using ::testing::ElementsAre;

TEST(NeighborhoodsTest, LeavesOutLoopsAndLightEdgesAndJoinsMutualOnes) {
  const auto graph = Indexed(GraphOf(
      "node_count: 4 directed: true edges: [0,1, 1,0, 2,0, 0,0, 0,3] edge_weights: [2,3,4,9,1]"));
  const Neighborhoods both(*graph, {.min_weight = 2});
  EXPECT_THAT(both.Of(0), ElementsAre(1, 2));
  EXPECT_EQ(both.Weight(0, 0), 5);
  EXPECT_EQ(both.Strength(0), 9);
  EXPECT_EQ(both.Without({{{1, 0}}}).Strength(0), 4);
  EXPECT_THAT(Neighborhoods(*graph, {.both_ways = false}).Of(0), ElementsAre(1, 3));
  EXPECT_EQ(Neighborhoods(*graph, {.weighted = false}).Strength(0), 3);
}

TEST(AliasTableTest, DrawsInProportion) {
  const std::vector<double> weights = {0, 1, 5, 0, 0.5, 3.5};
  const AliasTable table(weights);
  Random random(1);
  std::vector<int> counts(weights.size());
  for (int i = 0; i < 100'000; ++i) ++counts[table.Draw(random)];
  for (size_t i = 0; i < weights.size(); ++i) EXPECT_NEAR(counts[i] / 1e4, weights[i], 0.05);
  EXPECT_EQ(counts[0] + counts[3], 0);
}

// Coming from 0 to 1: back to 0, to 2 which 0 also links to, or away to 3 or 4.
TEST(WalkerTest, StepsHaveThePapersProbabilities) {
  const Neighborhoods graph(
      *Indexed(GraphOf("node_count: 5 edges: [0,1, 0,2, 1,2, 1,3, 1,4] edge_weights: [1,1,2,3,4]")),
      {});
  for (const auto [p, q] : {std::pair{1.0, 1.0}, {0.25, 4}, {4, 0.25}, {0.01, 1}, {100, 100}}) {
    std::vector<std::vector<uint32_t>> walks(80'000, {0});
    Random random(1);
    Walker(graph, p, q).Extend(walks, 3, random);
    std::vector<double> counts(5);
    for (const auto& walk : walks) counts[walk[2]] += walk[1] == 1;
    const double drawn = std::reduce(counts.begin(), counts.end());
    const std::vector<double> odds = {1 / p, 0, 2, 3 / q, 4 / q};
    const double total = std::reduce(odds.begin(), odds.end());
    for (int node = 0; node < 5; ++node) {
      EXPECT_NEAR(counts[node] / drawn, odds[node] / total, 0.008) << p << " " << q;
    }
  }
}

TEST(WalkerTest, FollowsDirectionToADeadEnd) {
  const Neighborhoods graph(*Indexed(GraphOf("node_count: 3 directed: true edges: [0,1, 1,2]")),
                            {.both_ways = false});
  std::vector<std::vector<uint32_t>> walks = {{0}, {1}};
  Random random(1);
  Walker(graph, 0.5, 2).Extend(walks, 80, random);
  EXPECT_THAT(walks, ElementsAre(ElementsAre(0, 1, 2), ElementsAre(1, 2)));
}

TEST(ContrastTest, TakesAStepOfLogisticRegression) {
  constexpr int kWidth = 48;
  constexpr float kRate = 0.1F;
  Random random(1);
  for (const auto [inputs, outputs] : {std::pair{1, 1}, {7, 6}, {32, 3}}) {
    kernels::Table rows = RandomTable(inputs + outputs, kWidth, random);
    kernels::Table expected = rows.Clone();
    std::vector<float*> pointers(rows.size());
    for (size_t row = 0; row < rows.size(); ++row) pointers[row] = rows[row];
    for (int i = 0; i < inputs; ++i) {
      for (int o = inputs; o < inputs + outputs; ++o) {
        const float logit = std::inner_product(rows[i], rows[i] + kWidth, rows[o], 0.0F);
        const float step = kRate * ((o == inputs) - Sigmoid(logit));
        for (int k = 0; k < kWidth; ++k) {
          expected[i][k] += step * rows[o][k];
          expected[o][k] += step * rows[i][k];
        }
      }
    }
    kernels::Contrast(std::span(pointers).first(inputs), std::span(pointers).last(outputs), kWidth,
                      kRate);
    EXPECT_THAT(rows.values(), testing::Pointwise(testing::FloatNear(1e-5), expected.values()));
  }
}

Holdout HoldoutOf(const Graph& graph, size_t count) {
  const auto indexed = Indexed(graph);
  const Neighborhoods links(*indexed, {});
  return {links, Sides(*indexed, links), count, Random(1)};
}

TEST(HoldoutTest, NeverCutsAComponent) {
  const Graph grid = GridGraph(10, 10);
  const Holdout holdout = HoldoutOf(grid, 60);
  EXPECT_EQ(holdout.edges().size(), 60);
  const Neighborhoods all(*Indexed(grid), {});
  const Neighborhoods rest = all.Without(holdout.edges());
  std::vector<Edge> kept(rest.arc_count());
  for (size_t arc = 0; arc < kept.size(); ++arc) kept[arc] = rest.Arc(arc);
  EXPECT_EQ(kept.size(), 2 * (180 - 60));
  EXPECT_EQ(ConnectedComponents(Adjacency(MakeGraph(100, kept))).size(), 1);
  for (const auto [a, b] : holdout.pairs().subspan(60)) EXPECT_FALSE(a == b || all.Has(a, b));

  Random random(1);
  EXPECT_TRUE(HoldoutOf(StarGraph(100), 10).empty());
  EXPECT_TRUE(HoldoutOf(RandomGraph(10, 1, random), 10).empty());
}

TEST(HoldoutTest, TiesCountHalf) {
  const Holdout holdout = HoldoutOf(GridGraph(10, 10), 4);
  std::vector<float> scores(holdout.pairs().size());
  EXPECT_EQ(holdout.Rank(scores).auc, 0.5);
  scores[0] = scores[1] = 1;
  scores[2] = -1;
  EXPECT_EQ(holdout.Rank(scores).auc, 2.5 / 4);
  EXPECT_DOUBLE_EQ(holdout.Rank(scores).log_rank, (std::log(1001) + std::log(501)) / 4);
}

}  // namespace
}  // namespace graphkiln::walks
