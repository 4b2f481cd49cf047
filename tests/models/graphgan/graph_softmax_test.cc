#include "models/graphgan/graph_softmax.h"

#include <cmath>
#include <map>

#include "models/graph/components.h"
#include "tests/models/walks/support.h"
#include "tests/support/graphs.h"
#include "tests/support/matchers.h"

namespace graphkiln::graphgan {
namespace {

using kernels::Table;
using walks::Neighborhoods;

// By node, over the whole tree.
std::map<uint32_t, double> Distribution(GraphSoftmax& softmax, uint32_t root) {
  softmax.SetRoot(root);
  std::map<uint32_t, double> chances;
  softmax.tree().Reveal(0);
  for (uint32_t place = 1; place < softmax.tree().size(); ++place) {
    chances[softmax.tree().node(place)] = softmax.Probability(place);
  }
  return chances;
}

double Total(const std::map<uint32_t, double>& chances) {
  double total = 0;
  for (const auto& [node, chance] : chances) total += chance;
  return total;
}

// From 0, the tree has 1 and 2, and then 3 under 1. The edges 1-2 and 2-3 aren't in it.
TEST(GraphSoftmaxTest, IsThePapersProductOfSoftmaxes) {
  const Neighborhoods graph(*Indexed(MakeGraph(4, {{0, 1}, {0, 2}, {1, 2}, {1, 3}, {2, 3}})), {});
  Table vectors(4, 1);
  for (int node = 0; node < 4; ++node) vectors[node][0] = 0.3F * (node + 1);
  const auto odds = [&](int a, int b) { return std::exp(vectors[a][0] * vectors[b][0]); };
  const double to_1 = odds(0, 1) / (odds(0, 1) + odds(0, 2));
  const double back = odds(1, 0) / (odds(1, 0) + odds(1, 3));
  GraphSoftmax softmax(graph, vectors.rows());
  auto chances = Distribution(softmax, 0);
  EXPECT_NEAR(chances[1], to_1 * back, 1e-6);
  EXPECT_NEAR(chances[2], 1 - to_1, 1e-6);
  EXPECT_NEAR(chances[3], to_1 * (1 - back), 1e-6);
}

TEST(GraphSoftmaxTest, SumsToOneOverTheRootsComponent) {
  Random random(1);
  const Graph sparse = RandomGraph(200, 0.008, random);
  const Neighborhoods graph(*Indexed(sparse), {});
  const Table vectors = RandomTable(200, 8, random);
  GraphSoftmax softmax(graph, vectors.rows());
  const auto components = ConnectedComponents(Adjacency(sparse));
  ASSERT_GT(components.size(), 20);
  for (const std::vector<int>& component : components) {
    if (component.size() == 1) continue;
    for (const int root : component) {
      const auto chances = Distribution(softmax, root);
      EXPECT_NEAR(Total(chances), 1, 1e-9);
      EXPECT_EQ(chances.size(), component.size() - 1);
      for (const int node : component) EXPECT_EQ(chances.contains(node), node != root);
    }
  }
}

TEST(GraphSoftmaxTest, SumsToOneOnAStarWith100000LeavesAndWhenTheTreeIsCutShort) {
  Random random(1);
  const Neighborhoods graph(*Indexed(StarGraph(100'001)), {});
  const Table vectors = RandomTable(100'001, 8, random);
  for (const int64_t limit : {kNoLimit, int64_t{1000}}) {
    GraphSoftmax softmax(graph, vectors.rows(), limit);
    for (const uint32_t root : {0, 7}) {
      const auto chances = Distribution(softmax, root);
      EXPECT_NEAR(Total(chances), 1, 1e-9);
      EXPECT_EQ(chances.size(), root == 0 || limit == kNoLimit ? 100'000 : 1);
    }
  }
}

TEST(GraphSoftmaxTest, SampledFrequenciesMatchIt) {
  constexpr int kDraws = 200'000;
  Random random(1);
  const Neighborhoods graph(*Indexed(GridGraph(4, 5)), {});
  const Table vectors = RandomTable(20, 4, random);
  GraphSoftmax softmax(graph, vectors.rows());
  const auto chances = Distribution(softmax, 6);
  std::map<uint32_t, double> counts;
  softmax.SetRoot(6);
  for (int i = 0; i < kDraws; ++i) ++counts[softmax.tree().node(softmax.Draw(random))];
  for (const auto& [node, chance] : chances) {
    EXPECT_NEAR(counts[node] / kDraws, chance, 4 * std::sqrt(chance / kDraws)) << node;
  }
}

TEST(GraphSoftmaxTest, GrowsItsTreeLazilyAndInSteps) {
  const Neighborhoods graph(*Indexed(GridGraph(300, 300)), {});
  const Table vectors(90'000, 1);
  GraphSoftmax softmax(graph, vectors.rows());
  softmax.SetRoot(45'150);
  Random random(1);
  const uint32_t place = softmax.Draw(random);
  EXPECT_LT(softmax.tree().size(), 200);

  softmax.SetRoot(45'150);
  random = Random(1);
  GraphSoftmax::Walk walk;
  while (!walk.done) softmax.Move(walk, random, /*effort=*/1);
  EXPECT_EQ(walk.place, place);
}

TEST(GraphSoftmaxTest, ThePolicyGradientMatchesTheExactGradient) {
  constexpr int kNodes = 6;
  constexpr int kColumns = 3;
  constexpr int kBatches = 40'000;
  constexpr int kSamples = 5;
  const Neighborhoods graph(
      *Indexed(MakeGraph(kNodes, {{0, 1}, {0, 2}, {1, 2}, {1, 3}, {1, 4}, {2, 4}, {4, 5}})), {});
  const std::vector<float> reward = {0, 0.2F, 1.5F, 3, 0.7F, 2};
  Random random(1);
  Table vectors = RandomTable(kNodes, kColumns, random);
  GraphSoftmax softmax(graph, vectors.rows());

  Table sampled(kNodes, kColumns);
  for (int batch = 0; batch < kBatches; ++batch) {
    softmax.SetRoot(0);
    std::array<uint32_t, kSamples> places{};
    std::array<float, kSamples> weights{};
    for (int i = 0; i < kSamples; ++i) {
      places[i] = softmax.Draw(random);
      weights[i] = reward[softmax.tree().node(places[i])];
    }
    RewardsToAdvantages(weights);
    for (int i = 0; i < kSamples; ++i) softmax.Credit(places[i], weights[i]);
    softmax.Ascend(sampled.rows());
  }

  // The same gradient with every walk weighted by its probability, in place of sampling.
  Table summed(kNodes, kColumns);
  softmax.SetRoot(0);
  for (uint32_t place = 1; place < kNodes; ++place) {
    softmax.tree().Reveal(place - 1);
    softmax.Credit(place, softmax.Probability(place) * reward[softmax.tree().node(place)]);
  }
  softmax.Ascend(summed.rows());

  const auto expected_reward = [&](float& entry, float shift) {
    const float before = std::exchange(entry, entry + shift);
    double sum = 0;
    for (const auto& [node, chance] : Distribution(softmax, 0)) sum += chance * reward[node];
    entry = before;
    return sum;
  };
  double largest = 0;
  for (int node = 0; node < kNodes; ++node) {
    for (int column = 0; column < kColumns; ++column) {
      float& entry = vectors[node][column];
      const double exact = (expected_reward(entry, 0.01F) - expected_reward(entry, -0.01F)) / 0.02;
      EXPECT_NEAR(summed[node][column], exact, 1e-4);
      EXPECT_NEAR(sampled[node][column] / (kBatches * kSamples), exact, 0.006);
      largest = std::max(largest, std::abs(exact));
    }
  }
  EXPECT_GT(largest, 0.1);
}

}  // namespace
}  // namespace graphkiln::graphgan
