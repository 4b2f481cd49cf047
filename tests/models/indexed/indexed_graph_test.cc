#include "models/indexed/indexed_graph.h"

#include <map>
#include <set>

#include "tests/support/graph_text.h"
#include "tests/support/graphs.h"
#include "tests/support/matchers.h"

namespace graphkiln {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using Pointer = IndexedGraph::Pointer;
constexpr auto kInvalid = absl::StatusCode::kInvalidArgument;

Pointer Index(const std::vector<Graph>& graphs) { return IndexedGraph::Of(graphs).value(); }

std::vector<float> Values(FeatureRow row) { return {row.values.begin(), row.values.end()}; }

uint32_t NodeOf(const IndexedGraph& graph, const std::string& id) {
  const std::optional<uint32_t> node = graph.Find(id);
  EXPECT_TRUE(node) << id;
  return node.value_or(0);
}

// Checks that the neighbours rise, and gives each one's weight by its id.
std::map<std::string, float> Around(const IndexedGraph& graph, const std::string& id,
                                    Direction direction) {
  const uint32_t node = NodeOf(graph, id);
  NeighborScratch scratch;
  const Neighbors neighbors = graph.NeighborsOf(node, direction, scratch);
  EXPECT_TRUE(std::ranges::is_sorted(neighbors.nodes));
  std::map<std::string, float> weights;
  float strength = 0;
  for (size_t i = 0; i < neighbors.size(); ++i) {
    strength += weights[graph.Id(neighbors.nodes[i])] = neighbors.weight(i);
  }
  EXPECT_EQ(graph.Degree(node, direction), weights.size());
  EXPECT_EQ(graph.Strength(node, direction), strength);
  return weights;
}

TEST(IndexedGraphTest, ListsNeighborsByDirectionWithALoopOnce) {
  using Weights = std::map<std::string, float>;
  Graph graph = GraphOf("node_ids: ['a', 'b', 'c'] edges: [0,2, 1,0, 0,0] edge_weights: [1,2,4]");
  for (const Direction either : {Direction::kIn, Direction::kOut}) {
    EXPECT_EQ(Around(*Index({graph}), "a", either), (Weights{{"a", 4}, {"b", 2}, {"c", 1}}));
  }
  graph.set_directed(true);
  EXPECT_EQ(Around(*Index({graph}), "a", Direction::kOut), (Weights{{"a", 4}, {"c", 1}}));
  EXPECT_EQ(Around(*Index({graph}), "a", Direction::kIn), (Weights{{"a", 4}, {"b", 2}}));
  EXPECT_EQ(Index({graph})->WeightOf(1, 0), 2);
  EXPECT_EQ(Index({graph})->WeightOf(0, 1), std::nullopt);
}

TEST(IndexedGraphTest, TreatsNumbersAsText) {
  const Pointer graph = Index({CycleGraph(8)});
  EXPECT_EQ(graph->Find("7"), 7);
  for (const char* id : {"007", "8", "+7", "", "7.0"}) EXPECT_EQ(graph->Find(id), std::nullopt);
  ASSERT_OK_AND_ASSIGN(const Pointer next, graph->With(GraphOf("node_ids: ['7', '8']")));
  EXPECT_TRUE(next->segments().back().numbered());
  ASSERT_OK_AND_ASSIGN(const Pointer mixed, next->With(GraphOf("node_ids: ['007', '20', '9']")));
  EXPECT_EQ(mixed->Find("8"), 8);
  EXPECT_EQ(mixed->Find("007"), 9);
  EXPECT_EQ(mixed->Find("9"), 11);
  EXPECT_EQ(mixed->Find("10"), std::nullopt);
  EXPECT_EQ(mixed->IdHash(10), Index({CycleGraph(21)})->IdHash(20));
  EXPECT_EQ(graph->node_count(), 8);
}

// Each end's number is in its id, and is its feature.
Graph GraphOfEdges(const std::set<Edge>& edges, bool directed, bool weighted) {
  Graph graph = GraphOf("node_features { width: 1 }");
  graph.set_directed(directed);
  std::map<uint32_t, uint32_t> numbers;
  for (const auto [source, target] : edges) {
    for (const uint32_t end : {source, target}) {
      if (numbers.emplace(end, numbers.size()).second) {
        graph.add_node_ids(absl::StrCat("node", end));
        graph.mutable_node_features()->add_values(end);
      }
      graph.add_edges(numbers[end]);
    }
    if (weighted) graph.add_edge_weights(1 + (source + target) % 5);
  }
  graph.set_node_count(numbers.size());
  return graph;
}

TEST(IndexedGraphTest, GrowsIntoTheGraphThatIsIndexedAtOnce) {
  for (const int kind : {0, 1, 2, 3}) {
    const bool directed = kind & 1;
    const auto graph_of = [&](const std::set<Edge>& edges) {
      return GraphOfEdges(edges, directed, kind & 2);
    };
    Random random(kind);
    std::set<Edge> all;
    Pointer grown = Index({graph_of({})});
    for (int step = 0; step < 300; ++step) {
      std::set<Edge> edges;
      for (int i = 0; i < (step == 0 ? 2000 : 8); ++i) {
        Edge edge(random.Below(i % 2 == 0 ? 5 : 500), random.Below(500 + 3 * step));
        if (!directed && edge.source > edge.target) std::swap(edge.source, edge.target);
        edges.insert(edge);
      }
      ASSERT_OK_AND_ASSIGN(grown, grown->With(graph_of(edges)));
      all.merge(edges);
    }
    const Pointer whole = Index({graph_of(all)});
    EXPECT_THAT(grown->segments().size(), testing::AllOf(testing::Gt(2), testing::Lt(7)));
    EXPECT_EQ(grown->edge_count(), all.size());
    EXPECT_EQ(grown->self_loops(), whole->self_loops());
    EXPECT_EQ(grown->fingerprint(), whole->fingerprint());
    ASSERT_EQ(grown->node_count(), whole->node_count());
    for (uint32_t node = 0; node < grown->node_count(); ++node) {
      const std::string id = grown->Id(node);
      ASSERT_EQ(grown->Find(id), node);
      ASSERT_EQ(grown->IdHash(node), whole->IdHash(NodeOf(*whole, id)));
      ASSERT_THAT(Values(grown->FeaturesOf(node)), ElementsAre(std::stoi(id.substr(4))));
      for (const Direction direction : {Direction::kIn, Direction::kOut}) {
        ASSERT_EQ(Around(*grown, id, direction), Around(*whole, id, direction));
      }
    }
  }
}

TEST(IndexedGraphTest, FingerprintsIdsDirectionAndEdges) {
  std::set<uint64_t> seen;
  for (const char* text :
       {"node_count: 3", "node_count: 3 directed: true", "node_count: 3 edges: [0,1]",
        "node_count: 3 edges: [0,2]", "node_count: 3 edges: [0,1] directed: true",
        "node_count: 3 edges: [1,0] directed: true", "node_ids: ['0', '1', 'x'] edges: [0,1]"}) {
    EXPECT_TRUE(seen.insert(Index({GraphOf(text)})->fingerprint()).second) << text;
  }
  EXPECT_TRUE(
      seen.contains(Index({GraphOf("node_ids: ['2', '1', '0'] edges: [1,2]")})->fingerprint()));
}

TEST(IndexedGraphTest, ATouchOfAHubCostsNoMoreThanOneOfALeaf) {
  const Pointer star = Index({StarGraph(100'000)});
  ASSERT_OK_AND_ASSIGN(const Pointer next, star->With(GraphOf("node_ids: ['0','x'] edges: [0,1]")));
  EXPECT_EQ(next->segments()[0].bytes().data(), star->segments()[0].bytes().data());
  EXPECT_LT(next->segments()[1].bytes().size(), 1000);
  EXPECT_EQ(next->Degree(0, Direction::kIn), 100'000);
}

const char* const kPeople = R"(node_ids: ['a', 'b'] edges: [0, 1] node_features {
  width: 2 values: [30, 0, 40, 1] column_names: ['age', 'city']
  categories { column: 1 names: ['Oslo', 'Rome'] } })";
const char* const kOthers = R"(node_ids: ['b', 'c'] node_features {
  width: 2 values: [1, 40, 0, 50] column_names: ['city', 'age']
  categories { column: 0 names: ['Lima', 'Rome'] } })";

TEST(IndexedGraphTest, PutsSeveralGraphsSideBySideInTheSameColumns) {
  const Pointer set = Index({Graph(), GraphOf(kPeople), GraphOf(kOthers)});
  EXPECT_THAT(set->graph_bounds(), ElementsAre(0, 0, 2, 4));
  EXPECT_EQ(set->Find("2/b"), 2);
  EXPECT_EQ(set->Find("b"), std::nullopt);
  EXPECT_EQ(set->IdHash(1), set->IdHash(2));
  EXPECT_THAT(Around(*set, "2/b", Direction::kOut), IsEmpty());
  EXPECT_THAT(Values(set->FeaturesOf(2)), ElementsAre(40, 1));
  EXPECT_THAT(Values(set->FeaturesOf(3)), ElementsAre(50, 2));
  EXPECT_THAT(set->feature_columns().categories(0).names(), ElementsAre("Oslo", "Rome", "Lima"));
  EXPECT_THAT(set->With(Graph()), FailsWith(kInvalid, "a set of 3"));
  EXPECT_THAT(IndexedGraph::Of({{GraphOf(kPeople), CycleGraph(3)}}),
              FailsWith(kInvalid, "graph 1: its features have width 0"));
}

TEST(IndexedGraphTest, MatchesAnAdditionsColumnsByNameAndExtendsCategories) {
  const Pointer graph = Index({GraphOf(kPeople)});
  ASSERT_OK_AND_ASSIGN(Pointer next, graph->With(GraphOf(kOthers)));
  ASSERT_OK_AND_ASSIGN(next, next->With(GraphOf(R"(node_ids: 'd' node_features {
    width: 3 values: [9, 60, 0] column_names: ['extra', 'age', 'city']
    categories { column: 2 names: 'Lima' } })")));
  ASSERT_OK_AND_ASSIGN(
      next, IndexedGraph::FromSegments({next->segments().begin(), next->segments().end()}));
  EXPECT_THAT(Values(next->FeaturesOf(2)), ElementsAre(50, 2));
  EXPECT_THAT(Values(next->FeaturesOf(3)), ElementsAre(60, 2));
  EXPECT_THAT(next->feature_columns().categories(0).names(), ElementsAre("Oslo", "Rome", "Lima"));
  EXPECT_EQ(graph->feature_columns().categories(0).names_size(), 2);
}

TEST(IndexedGraphTest, KeepsFeaturesDenseOrSparseAsTheyBegan) {
  const Graph dense =
      GraphOf("node_ids: ['a','b'] node_features {width: 3 values: [0,5,0, 1,0,2]}");
  const Graph sparse = GraphOf(R"(node_ids: ['b', 'c'] node_features {
    width: 3 row_sizes: [2, 1] columns: [2, 0, 1] values: [2, 1, 7] })");
  ASSERT_OK_AND_ASSIGN(const Pointer as_dense, Index({dense})->With(sparse));
  EXPECT_THAT(Values(as_dense->FeaturesOf(2)), ElementsAre(0, 7, 0));
  EXPECT_EQ(reinterpret_cast<uintptr_t>(as_dense->FeaturesOf(2).values.data()) % 64, 0);
  ASSERT_OK_AND_ASSIGN(const Pointer as_sparse, Index({sparse})->With(dense));
  EXPECT_THAT(Values(as_sparse->FeaturesOf(2)), ElementsAre(5));
  EXPECT_THAT(as_sparse->FeaturesOf(2).columns, ElementsAre(1));
  EXPECT_TRUE(Index({dense, sparse})->sparse_features());
}

TEST(IndexedGraphTest, RefusesAnAdditionThatDoesNotFit) {
  const std::string edge = "node_ids: ['a', 'b'] edges: [1, 0] ";
  const std::string named = "node_ids: 'a' node_features { column_names: ['age', 'city'] width: 2 ";
  const std::vector<std::array<std::string, 3>> cases = {
      {edge, edge + "directed: true", R"(from "b" to "a" is directed)"},
      {edge + "directed: true", edge, "is undirected"},
      {edge, edge + "edge_weights: 2", "has a weight"},
      {edge + "edge_weights: 2", edge, "has no weight"},
      {edge + "edge_weights: 2", edge + "edge_weights: 3", "there already with weight 2"},
      {edge, "node_ids: 'source:a' bipartite: true", "two sides"},
      {edge, kPeople, R"("a" has features)"},
      {kPeople, "node_ids: ['a', 'z']", R"("z" is new and has no features)"},
      {kPeople, "node_ids: 'z' node_features { width: 1 values: 1 }", "width 1"},
      {kPeople, "node_ids: 'z' node_features { width: 1 values: 1 column_names: 'age' }",
       R"(lack the column "city")"},
      {kPeople, named + "values: [30, 0] }", R"("city" has numbers)"},
      {named + "values: [30, 0] }", kPeople, R"("city" has categories)"},
      {kPeople, named + "values: [31, 0] categories { column: 1 names: 'Oslo' } }",
       R"("a" is there already, with another value in feature column "age")"},
  };
  for (const auto& [graph, addition, error] : cases) {
    EXPECT_THAT(Index({GraphOf(graph)})->With(GraphOf(addition)), FailsWith(kInvalid, error));
  }
}

}  // namespace
}  // namespace graphkiln
