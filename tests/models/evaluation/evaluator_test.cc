#include "models/evaluation/evaluator.h"

#include <cmath>
#include <numeric>

#include "tests/support/graphs.h"
#include "tests/support/matchers.h"

namespace graphkiln {
namespace {

using ::testing::DoubleEq;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Graphs = std::vector<Graph>;

constexpr auto kInvalid = absl::StatusCode::kInvalidArgument;

Graphs RandomGraphs(int count, int nodes, double density, uint64_t seed) {
  Random random(seed);
  Graphs graphs;
  for (int i = 0; i < count; ++i) graphs.push_back(RandomGraph(nodes, density, random));
  return graphs;
}

double MmdOfOnePair(double distance, double sigma) {
  return 2 - 2 * std::exp(-distance * distance / (2 * sigma * sigma));
}

TEST(EvaluatorTest, MatchesTheDefinitionsOnATriangleAndAPath) {
  const Graphs triangle = {CycleGraph(3)};
  const Graphs path = {GridGraph(1, 3)};
  ASSERT_OK_AND_ASSIGN(const v1::Evaluation emd, Evaluate({triangle, path}));
  EXPECT_NEAR(emd.mmd().degree(), MmdOfOnePair(2.0 / 3, 1), 1e-12);
  EXPECT_NEAR(emd.mmd().clustering(), MmdOfOnePair(0.99, 0.1), 1e-12);
  EXPECT_NEAR(emd.mmd().orbit(), MmdOfOnePair(std::sqrt(2), 30), 1e-12);
  EXPECT_NEAR(emd.mmd().spectral(), MmdOfOnePair(2.0 / 3, 1), 1e-12);
  ASSERT_OK_AND_ASSIGN(const v1::Evaluation tv, Evaluate({triangle, path}, {v1::KERNEL_TV}));
  EXPECT_NEAR(tv.mmd().orbit(), MmdOfOnePair(4.0 / 3, 30), 1e-12);
}

TEST(EvaluatorTest, MeasuresDistanceAcrossDegreesThatNoNodeHas) {
  ASSERT_OK_AND_ASSIGN(const v1::Evaluation evaluation,
                       Evaluate({Graphs{StarGraph(10)}, Graphs{CycleGraph(10)}}));
  EXPECT_NEAR(evaluation.mmd().degree(), MmdOfOnePair(0.9 * 1 + 0.1 * 7, 1), 1e-12);
}

TEST(EvaluatorTest, ASetIsAtNoDistanceFromItself) {
  const Graphs graphs = RandomGraphs(1100, 12, 0.4, 1);
  ASSERT_OK_AND_ASSIGN(const v1::Evaluation evaluation, Evaluate({graphs, graphs}));
  v1::Mmd zero;
  zero.set_spectral(0);
  EXPECT_THAT(evaluation.mmd(), EqualsProto(zero));
  EXPECT_EQ(evaluation.novel(), 0);
  EXPECT_THAT(evaluation.generated(), EqualsProto(evaluation.reference()));
}

TEST(EvaluatorTest, ProfilesAndNoveltyCountIsomorphismClasses) {
  Random random(1);
  const Graph grid = GridGraph(3, 4);
  const Graphs reference = {CycleGraph(5)};
  const Graphs training = {grid};
  const Graphs generated = {Shuffled(grid, random), CycleGraph(5), Shuffled(CycleGraph(5), random),
                            RandomGraph(5, 1, random), MakeGraph(3, {{0, 1}})};
  ASSERT_OK_AND_ASSIGN(const v1::Evaluation evaluation, Evaluate({reference, generated, training}));
  const v1::SetProfile& profile = evaluation.generated();
  EXPECT_EQ(profile.graphs(), 5);
  EXPECT_EQ(profile.mean_nodes(), 6);
  EXPECT_EQ(profile.mean_edges(), 7.6);
  EXPECT_EQ(profile.connected(), 0.8);
  EXPECT_EQ(profile.planar(), 0.8);
  EXPECT_EQ(profile.unique(), 0.8);
  EXPECT_EQ(profile.node_counts().start(), 3);
  EXPECT_THAT(profile.node_counts().shares(),
              ElementsAre(0.2, 0, DoubleEq(0.6), 0, 0, 0, 0, 0, 0, 0.2));
  EXPECT_THAT(evaluation.reference().degrees().shares(), ElementsAre(0, 0, 1, 0, 0));
  EXPECT_EQ(evaluation.novel(), 0.8);
  EXPECT_EQ(evaluation.planar_unique_novel(), 0.2);

  ASSERT_OK_AND_ASSIGN(const v1::Evaluation untrained, Evaluate({reference, generated}));
  EXPECT_EQ(untrained.novel(), 0.6);
}

TEST(EvaluatorTest, BaselinesImitateTheTrainingSetAndFollowTheSeed) {
  const Graphs reference = RandomGraphs(100, 30, 0.3, 1);
  const Graphs training = RandomGraphs(100, 30, 0.3, 2);
  const Graphs sparse = RandomGraphs(100, 30, 0.1, 3);
  ASSERT_OK_AND_ASSIGN(const v1::Evaluation first, Evaluate({reference, sparse, training}));
  ASSERT_EQ(first.comparisons_size(), 3);
  EXPECT_EQ(first.comparisons(0).name(), "training");
  EXPECT_EQ(first.comparisons(1).name(), "erdos_renyi");
  EXPECT_LT(first.comparisons(1).mmd().degree(), 0.02);
  EXPECT_GT(first.comparisons(2).mmd().degree(), 0.1);

  ASSERT_OK_AND_ASSIGN(const v1::Evaluation reseeded,
                       Evaluate({reference, sparse, training}, {.seed = 1}));
  EXPECT_NE(reseeded.comparisons(1).mmd().degree(), first.comparisons(1).mmd().degree());
  ASSERT_OK_AND_ASSIGN(const v1::Evaluation unlike, Evaluate({reference, training, sparse}));
  EXPECT_GT(unlike.comparisons(1).mmd().degree(), 0.5);
}

TEST(EvaluatorTest, TheOrderOfTheStepsDoesNotMatter) {
  const Graphs reference = RandomGraphs(40, 20, 0.3, 1);
  const Graphs generated = RandomGraphs(200, 5, 0.5, 2);
  Evaluator evaluator({reference, generated}, {});
  Random random(3);
  for (int items = *evaluator.NextStage(); items > 0; items = *evaluator.NextStage()) {
    std::vector<int> unfinished(items);
    std::iota(unfinished.begin(), unfinished.end(), 0);
    while (!unfinished.empty()) {
      random.Shuffle(unfinished);
      std::erase_if(unfinished, [&](int item) { return evaluator.Advance(item); });
    }
  }
  EXPECT_THAT(evaluator.Result(), EqualsProto(*Evaluate({reference, generated})));
}

TEST(EvaluatorTest, SaysWhatItIgnores) {
  Graph marked = MakeGraph(3, {{0, 1}, {1, 0}, {1, 2}, {2, 2}});
  marked.set_directed(true);
  marked.set_label("a");
  const Graphs reference = {GridGraph(1, 3), MakeGraph(1, {})};
  const Graphs generated = {marked, MakeGraph(0, {})};
  ASSERT_OK_AND_ASSIGN(const v1::Evaluation evaluation,
                       Evaluate({reference, generated}, {.skip_spectra = true}));
  EXPECT_THAT(evaluation.mmd(), EqualsProto(v1::Mmd()));
  EXPECT_FALSE(evaluation.generated().has_spectrum());
  EXPECT_EQ(evaluation.generated().mean_nodes(), 1.5);
  EXPECT_THAT(evaluation.notes(),
              ElementsAre(HasSubstr("the generated graphs have direction and the reference"),
                          HasSubstr("graph labels"), HasSubstr("self-loops"), HasSubstr("no node"),
                          HasSubstr("novelty is judged against the reference")));
}

TEST(EvaluatorTest, RefusesInputPastItsLimits) {
  const Graphs small = {CycleGraph(3)};
  const Graphs large = {CycleGraph(6001)};
  EXPECT_THAT(Evaluate({{}, small}), FailsWith(kInvalid, "reference has no graph"));
  EXPECT_THAT(Evaluate({small, small}, {static_cast<v1::Kernel>(7)}), FailsWith(kInvalid, "is 7"));
  EXPECT_THAT(Evaluate({small, large}), FailsWith(kInvalid, "skip_spectra"));
  EXPECT_OK(Evaluate({small, large}, {.skip_spectra = true}));
  EXPECT_THAT(Evaluate({small, small, Graphs{MakeGraph(100'000'000, {})}}),
              FailsWith(kInvalid, "training has 100000000 nodes in one graph"));

  Graphs cycles;
  for (int nodes = 5900; nodes < 6000; ++nodes) cycles.push_back(CycleGraph(nodes));
  EXPECT_THAT(Evaluate({small, cycles}), FailsWith(kInvalid, "spectra would take too long"));
}

TEST(EvaluatorTest, RefusesTooManyPairsUnlessTheyRepeat) {
  std::vector<Shape> shapes(100'000, {.copies = {1, 1}});
  for (int i = 0; i < std::ssize(shapes); ++i) {
    shapes[i].descriptors[kDegree] = {{i % 200, 1}};
    shapes[i].descriptors[kSpectral] = {{i % 200, i}};
  }
  EXPECT_OK(MmdSums::Create(shapes, kDegree, v1::KERNEL_EMD));
  EXPECT_THAT(MmdSums::Create(shapes, kSpectral, v1::KERNEL_EMD),
              FailsWith(kInvalid, "evaluate a random sample"));
}

}  // namespace
}  // namespace graphkiln
