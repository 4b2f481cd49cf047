// EmbedNodes and ClassifyNodes, through the C++ client and a real server.
#include <algorithm>

#include "google/protobuf/text_format.h"
#include "tests/end_to_end/end_to_end.h"
#include "tests/support/graphs.h"

namespace graphkiln {
namespace {

using ::absl::StatusCode;
using ::testing::ElementsAre;
using ::testing::FloatNear;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::Pointwise;
using Values = std::vector<float>;

constexpr int kDimensions = 16;

template <typename Message>
Message Parse(const std::string& text) {
  Message message;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &message)) << text;
  return message;
}

auto IsNear(const auto& values) {
  return Pointwise(FloatNear(1e-5), Values(values.begin(), values.end()));
}

Values RowOf(const v1::EmbedNodesResponse& rows, int row) {
  const auto first = rows.values().begin() + row * rows.dimensions();
  return {first, first + rows.dimensions()};
}

// Node i is "n<i>" and a suffix. Its features show its label, which is its parity.
Graph Described(Graph graph, const std::string& suffix = "") {
  *graph.mutable_node_labels() = Parse<v1::Labels>("names: ['even', 'odd']");
  graph.mutable_node_features()->set_width(2);
  for (int node = 0; node < graph.node_count(); ++node) {
    graph.add_node_ids(absl::StrCat("n", node, suffix));
    graph.mutable_node_labels()->add_codes(node % 2);
    graph.mutable_node_features()->add_values(node % 2);
    graph.mutable_node_features()->add_values(node % 7 / 7.0F);
  }
  return graph;
}

// Its server has a grid as the dataset `d`, and the model `m` that was trained on it.
class NodeCallsTest : public EndToEndTest {
 protected:
  void SetUp() override {
    StartServer();
    ASSERT_OK(client().PutDataset("d", {grid_}));
    Train("model: 'm' graphsage { dim: 16 }");
  }

  void Train(const std::string& text) const {
    const auto request = Parse<v1::TrainRequest>(
        text + " data { dataset { name: 'd' } } options { steps: 60 seed: 1 }");
    ASSERT_OK(client().Train(request, [](const v1::Job&) {}));
  }

  template <typename Request = v1::EmbedNodesRequest>
  static Request OnDataset(const std::string& text) {
    return Parse<Request>("model: 'm' data { dataset { name: 'd' } } " + text);
  }

  static v1::EmbedNodesRequest Inline(const std::vector<Graph>& graphs,
                                      const std::string& text = "") {
    auto request = Parse<v1::EmbedNodesRequest>("model: 'm' " + text);
    request.mutable_data()->mutable_graphs()->Assign(graphs.begin(), graphs.end());
    return request;
  }

  v1::EmbedNodesResponse Embed(const v1::EmbedNodesRequest& request) const {
    const auto rows = client().EmbedNodes(request);
    EXPECT_OK(rows);
    return rows.value_or(v1::EmbedNodesResponse());
  }

  const Graph grid_ = Described(GridGraph(9, 11));
};

TEST_F(NodeCallsTest, ANodeHasOneVectorHoweverItIsAskedFor) {
  const auto all = Embed(OnDataset(""));
  ASSERT_EQ(all.values_size(), 99 * kDimensions);
  EXPECT_EQ(all.total_rows(), 99);
  EXPECT_EQ(all.version(), 1);
  EXPECT_EQ(all.dataset_version(), 1);
  EXPECT_THAT(Embed(Inline({grid_})).values(), IsNear(all.values()));

  const auto some = Embed(OnDataset("ids: ['n50', 'n3', 'n50']"));
  ASSERT_THAT(some.ids(), ElementsAre("n50", "n3", "n50"));
  EXPECT_THAT(RowOf(some, 1), IsNear(RowOf(all, 3)));
  EXPECT_THAT(RowOf(some, 2), IsNear(RowOf(all, 50)));
  EXPECT_THAT(Embed(Inline({Described(CycleGraph(3)), grid_}, "ids: '1/n3'")).values(),
              IsNear(RowOf(all, 3)));

  const auto drawn = Embed(OnDataset("fan_out: 1"));
  EXPECT_THAT(drawn.values(), Not(IsNear(all.values())));
  EXPECT_THAT(Embed(OnDataset(absl::StrCat("fan_out: 1 seed: ", drawn.seed()))).values(),
              IsNear(drawn.values()));
}

TEST_F(NodeCallsTest, AdditionsLastForOneRequest) {
  Graph grown = GridGraph(9, 11);
  grown.set_node_count(100);
  AddEdge(grown, 99, 0);
  const std::string addition = R"(additions {
      node_count: 2 edges: [0, 1] node_ids: ['n99', 'n0']
      node_features { width: 2 values: [1, 0.14285715, 0, 0] } })";
  const auto expected = Embed(Inline({Described(grown)}));
  EXPECT_THAT(Embed(OnDataset(addition)).values(), IsNear(expected.values()));
  const auto fresh = Embed(OnDataset("new_only: true " + addition));
  EXPECT_THAT(fresh.ids(), ElementsAre("n99"));
  EXPECT_THAT(fresh.values(), IsNear(RowOf(expected, 99)));
  EXPECT_EQ(Embed(OnDataset("")).total_rows(), 99);

  const auto none = Embed(
      OnDataset("new_only: true additions { node_count: 2 edges: [0, 1] node_ids: ['n5', 'n0'] }"));
  EXPECT_THAT(none.ids(), IsEmpty());
  EXPECT_EQ(none.dimensions(), kDimensions);
}

TEST_F(NodeCallsTest, PoolsGraphsAndEmbedsEdges) {
  const Graph star = Described(StarGraph(3));
  const auto nodes = Embed(Inline({star}));
  ASSERT_EQ(nodes.total_rows(), 3);
  Values sum(kDimensions);
  for (int i = 0; i < nodes.values_size(); ++i) sum[i % kDimensions] += nodes.values(i);
  const auto graphs = Embed(Inline({grid_, star}, "pooling: POOLING_SUM"));
  ASSERT_THAT(graphs.ids(), ElementsAre("0", "1"));
  EXPECT_THAT(RowOf(graphs, 1), IsNear(sum));

  const auto edges = Embed(Inline({star}, "edge_operator: EDGE_OPERATOR_CONCAT"));
  ASSERT_THAT(edges.ids(), ElementsAre("n0", "n1", "n0", "n2"));
  EXPECT_THAT(RowOf(edges, 0), IsNear(std::span(nodes.values()).first(2 * kDimensions)));
  EXPECT_THAT(
      Embed(Inline({star}, "edge_operator: EDGE_OPERATOR_AVERAGE pairs: ['n2', 'n2']")).values(),
      IsNear(RowOf(nodes, 2)));
}

TEST_F(NodeCallsTest, ClassifiesAGraphThatItNeverSaw) {
  auto request = Parse<v1::ClassifyNodesRequest>("model: 'm'");
  *request.mutable_data()->add_graphs() = Described(GridGraph(3, 5));
  ASSERT_OK_AND_ASSIGN(const auto answer, client().ClassifyNodes(request));
  ASSERT_EQ(answer.probabilities_size(), 2 * 15);
  EXPECT_THAT(answer.labels().counts(), IsEmpty());
  for (int node = 0; node < 15; ++node) {
    const uint32_t code = answer.labels().codes(node);
    EXPECT_EQ(answer.labels().names(code), node % 2 ? "odd" : "even");
    EXPECT_GT(answer.probabilities(2 * node + code), 0.5);
    EXPECT_NEAR(answer.probabilities(2 * node) + answer.probabilities(2 * node + 1), 1, 1e-5);
  }
}

// The client keeps gRPC's default limit, so a message over it would fail the call.
TEST_F(NodeCallsTest, LargeGraphsAndLongListsNeedNoCare) {
  const Graph large = Described(CycleGraph(3000), std::string(2000, 'x'));
  const auto all = Embed(Inline({large}, "fan_out: 1"));
  ASSERT_EQ(all.ids_size(), 3000);
  EXPECT_EQ(all.dataset_version(), 0);

  auto request = Inline({large}, "fan_out: 1");
  *request.mutable_ids() = large.node_ids();
  const auto listed = Embed(request);
  EXPECT_EQ(listed.total_rows(), 3000);
  EXPECT_TRUE(std::ranges::equal(listed.ids(), all.ids()));
  auto whole = Inline({large}, absl::StrCat("fan_out: 1 seed: ", listed.seed()));
  EXPECT_THAT(listed.values(), IsNear(Embed(whole).values()));

  request.set_seed(listed.seed());
  for (const v1::Pooling pooling : {v1::POOLING_MEAN, v1::POOLING_MAX}) {
    request.set_pooling(pooling);
    whole.set_pooling(pooling);
    EXPECT_THAT(Embed(request).values(), IsNear(Embed(whole).values()));
  }
  EXPECT_EQ(client().ListDatasets()->size(), 1);
}

TEST_F(NodeCallsTest, EachMistakeNamesItsCause) {
  const auto expect = [&](const v1::EmbedNodesRequest& request, const std::string& cause,
                          StatusCode code = StatusCode::kInvalidArgument) {
    EXPECT_THAT(client().EmbedNodes(request), FailsWith(code, cause));
  };
  expect(OnDataset("ids: ['n1', 'x', 'y']"), "ids has \"x\" and 1 more", StatusCode::kNotFound);
  expect(Inline({grid_, grid_}, "ids: 'n1'"), "POSITION/ID", StatusCode::kNotFound);
  expect(OnDataset("version: 2"), "m", StatusCode::kNotFound);
  expect(OnDataset("ids: 'n1' new_only: true"), "both `ids` and `new_only`");
  expect(OnDataset("new_only: true"), "no `additions`");
  expect(OnDataset("fan_out: [2, 0]"), "`fan_out` has a 0");
  expect(OnDataset("pairs: ['n1', 'n2']"), "need an `edge_operator`");
  expect(OnDataset("pairs: 'n1' edge_operator: 1"), "two for each pair");
  expect(OnDataset("pooling: 1 edge_operator: 1"), "either `pooling` or `edge_operator`");
  expect(OnDataset("pooling: 9"), "none of its enum's values");
  expect(OnDataset("additions { node_count: 1 node_ids: 'z' }"), "features");
  expect(OnDataset("additions { node_count: 99999999 }"), "the limit is 1000000");
  expect(Parse<v1::EmbedNodesRequest>("model: 'm' additions {}"), "no `data`");
  expect(Inline({Parse<Graph>("node_count: 1 node_features { width: 2 values: [1, nan] }")}),
         "nan");
  expect(Inline({Parse<Graph>("node_count: 1 node_features { width: 1 values: 1 }")}), "2");
  expect(Parse<v1::EmbedNodesRequest>("model: 'grid'"), "generator",
         StatusCode::kFailedPrecondition);

  Train("model: 'm' graphsage { dim: 16 unsupervised: true }");
  EXPECT_THAT(client().ClassifyNodes(OnDataset<v1::ClassifyNodesRequest>("")),
              FailsWith(StatusCode::kFailedPrecondition, "wasn't trained on labels"));
}

}  // namespace
}  // namespace graphkiln
