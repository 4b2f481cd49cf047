#include <algorithm>
#include <cmath>

#include "models/evaluation/evaluator.h"
#include "models/graph/isomorphism.h"
#include "tests/support/graphs.h"
#include "tests/support/matchers.h"

namespace graphkiln {
namespace {

using ::testing::Contains;
using ::testing::DoubleEq;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Graphs = std::vector<Graph>;

Graph Molecule(const std::vector<std::string>& atoms, const std::vector<std::string>& bonds) {
  Graph graph = GridGraph(1, static_cast<int>(atoms.size()));
  *graph.mutable_node_labels() = LabelsOf(atoms);
  *graph.mutable_edge_labels() = LabelsOf(bonds);
  return graph;
}

Graph Directed(int nodes, const std::vector<Edge>& edges) {
  Graph graph = MakeGraph(nodes, edges);
  graph.set_directed(true);
  return graph;
}

Graph PathWith(const std::vector<float>& values) {
  Graph graph = GridGraph(1, static_cast<int>(values.size()));
  graph.mutable_node_features()->set_width(1);
  graph.mutable_node_features()->mutable_values()->Assign(values.begin(), values.end());
  return graph;
}

TEST(AttributesTest, ComparesLabelsByName) {
  Graphs reference = {Molecule({"C", "C", "O"}, {"-", "="})};
  Graphs generated = {Molecule({"O", "C", "C"}, {"=", "-"}), Molecule({"C", "N", "C"}, {"-", "-"})};
  reference[0].set_label("x");
  generated[0].set_label("x");
  ASSERT_OK_AND_ASSIGN(const v1::Evaluation result, Evaluate({reference, generated, reference}));
  EXPECT_DOUBLE_EQ(result.node_labels().total_variation(), 1.0 / 6);
  EXPECT_EQ(result.node_labels().training_total_variation(), 0);
  EXPECT_THAT(result.node_labels().shares(0).labels(), ElementsAre("C"));
  EXPECT_DOUBLE_EQ(result.node_labels().shares(0).generated(), 2.0 / 3);
  EXPECT_EQ(result.edge_labels().total_variation(), 0.25);
  EXPECT_EQ(result.graph_labels().total_variation(), 0.5);
  EXPECT_EQ(result.linked_labels().total_variation(), 0.5);
  EXPECT_EQ(result.linked_labels().distinct(), 3);
  EXPECT_EQ(result.generated().unique(), 1);
  EXPECT_EQ(result.generated().mean_edges(), 2);
  EXPECT_EQ(result.novel(), 0.5);
  EXPECT_EQ(result.mmd().degree(), 0);
  EXPECT_FALSE(result.mmd().has_in_degree());
  EXPECT_THAT(result.notes(), ElementsAre());
}

TEST(AttributesTest, NoveltyUsesTheLabelsThatTheKnownGraphsHave) {
  const Graphs plain = {GridGraph(1, 2)};
  const Graphs generated = {Molecule({"C", "O"}, {"-"}), Molecule({"C", "N"}, {"-"})};
  ASSERT_OK_AND_ASSIGN(const v1::Evaluation bare, Evaluate({plain, generated}));
  EXPECT_EQ(bare.novel(), 0);
  EXPECT_FALSE(bare.has_node_labels());
  EXPECT_THAT(bare.notes(), Contains(HasSubstr("have node labels and the reference graphs don't")));

  const std::vector<uint64_t> hashes = {InvariantHash(ColoredGraph(Molecule({"N", "C"}, {"-"})))};
  EXPECT_EQ(Evaluate({plain, generated, {}, hashes})->novel(), 0.5);
}

TEST(AttributesTest, ComparesDirection) {
  const Graphs outward = {Directed(3, {{0, 1}, {0, 2}})};
  const Graphs inward = {Directed(3, {{1, 0}, {2, 0}})};
  ASSERT_OK_AND_ASSIGN(const v1::Evaluation result, Evaluate({outward, inward}));
  EXPECT_EQ(result.novel(), 1);
  EXPECT_EQ(result.mmd().degree(), 0);
  EXPECT_NEAR(result.mmd().in_degree(), 2 - 2 * std::exp(-2.0 / 9), 1e-12);
  EXPECT_THAT(result.generated().in_degrees().shares(),
              ElementsAre(DoubleEq(2.0 / 3), 0, DoubleEq(1.0 / 3)));
  EXPECT_FALSE(result.comparisons(0).mmd().has_in_degree());

  const Graphs mutual = {Directed(3, {{0, 1}, {1, 0}, {1, 2}, {2, 2}}), Directed(2, {{0, 1}}),
                         Directed(0, {})};
  ASSERT_OK_AND_ASSIGN(const v1::Evaluation other,
                       Evaluate({outward, mutual}, {.skip_spectra = true}));
  EXPECT_EQ(other.reference().reciprocity(), 0);
  EXPECT_DOUBLE_EQ(other.generated().reciprocity(), 0.5);
  EXPECT_GT(other.mmd().out_degree(), 0);
}

TEST(AttributesTest, LinksOfDirectedGraphsKeepTheirOrder) {
  Graphs reference = {Molecule({"a", "b"}, {"-"})};
  Graphs generated = {Molecule({"b", "a"}, {"-"})};
  EXPECT_EQ(Evaluate({reference, generated})->linked_labels().total_variation(), 0);
  reference[0].set_directed(true);
  generated[0].set_directed(true);
  EXPECT_EQ(Evaluate({reference, generated})->linked_labels().total_variation(), 1);
}

TEST(AttributesTest, ComparesFeatures) {
  const Graphs reference = {PathWith({0, 0, 1, 1})};
  Graphs generated = {GridGraph(1, 4)};
  v1::Features& sparse = *generated[0].mutable_node_features();  // 0, 2, 0, 2.
  sparse.set_width(1);
  for (const int size : {0, 1, 0, 1}) sparse.add_row_sizes(size);
  sparse.mutable_columns()->Resize(2, 0);
  sparse.mutable_values()->Resize(2, 2);
  ASSERT_OK_AND_ASSIGN(const v1::Evaluation result, Evaluate({reference, generated}));
  ASSERT_EQ(result.features_size(), 1);
  const v1::FeatureComparison& feature = result.features(0);
  EXPECT_EQ(feature.kolmogorov_smirnov(), 0.5);
  EXPECT_EQ(feature.generated().mean(), 1);
  EXPECT_EQ(feature.reference().deviation(), 0.5);
  EXPECT_DOUBLE_EQ(feature.reference().edge_correlation(), 1.0 / 3);
  EXPECT_DOUBLE_EQ(feature.generated().edge_correlation(), -1);
}

TEST(AttributesTest, ComparesCategoriesByName) {
  const auto with = [](const std::vector<float>& codes, const char* first, const char* second) {
    Graph graph = PathWith(codes);
    graph.mutable_node_features()->add_column_names("colour");
    v1::Categories& categories = *graph.mutable_node_features()->add_categories();
    categories.add_names(first);
    categories.add_names(second);
    return Graphs{graph};
  };
  ASSERT_OK_AND_ASSIGN(const v1::Evaluation result, Evaluate({with({0, 0, 0, 1}, "red", "blue"),
                                                              with({1, 1, 1, 1}, "blue", "red")}));
  EXPECT_EQ(result.features(0).categories().total_variation(), 0.25);
}

}  // namespace
}  // namespace graphkiln
