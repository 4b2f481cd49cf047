// EmbedNodes and ClassifyNodes as a stock client sees them.
#include "server/rpc/row_packer.h"
#include "tests/server/connection.h"
#include "tests/support/files.h"
#include "tests/support/graphs.h"
#include "tests/support/matchers.h"
#include "tests/support/server_process.h"

namespace graphkiln {
namespace {

using ::absl::StatusCode;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

RowPacker PackerOf(uint32_t width, const std::vector<float>& values) {
  std::vector<v1::Features> blocks(1);
  blocks[0].set_width(width);
  blocks[0].mutable_values()->Assign(values.begin(), values.end());
  RowPacker packer([](uint64_t row) { return absl::StrCat(row); });
  packer.Add(std::move(blocks));
  return packer;
}

TEST(RowPackerTest, ANodeHasItsLikeliestLabelAndAllThatReachTheThreshold) {
  v1::ClassifyNodesResponse response;
  EXPECT_EQ(PackerOf(3, {0.5, 0.1, 0.9, 0.1, 0.2, 0.1}).Fill(0.5, response), 2);
  EXPECT_THAT(response.labels().codes(), ElementsAre(2, 0, 1));
  EXPECT_THAT(response.labels().counts(), ElementsAre(2, 1));
}

TEST(RowPackerTest, ManyLabelsMakeMoreMessagesAndNoLargerOnes) {
  constexpr int kLabels = 20'000;
  constexpr int kNodes = 40;
  RowPacker packer = PackerOf(kLabels, std::vector<float>(kNodes * kLabels, 1));
  v1::ClassifyNodesResponse response;
  int rows = 0;
  while (!packer.empty()) {
    rows += packer.Fill(0.5, response);
    EXPECT_LT(response.ByteSizeLong(), 2 << 20);
  }
  EXPECT_EQ(rows, kNodes);
  EXPECT_EQ(*response.ids().rbegin(), "39");
}

// A real server that admits one request at a time, with a model `m` that needs no features.
class NodesTest : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_OK(client_.Put("grid", {GridGraph(5, 5)}));
    ASSERT_OK(client_.Train(
        "model: 'm' data { dataset { name: 'grid' } } options { steps: 1 } graphsage {}"));
    server_->Kill();
    server_ = ServerProcess::Start(store_.path(), {"--max-requests", "1"}).value();
    client_ = Connection(server_->address());
  }

  // Tries until the server has room. It may cancel the call on its first message.
  absl::Status Embed(const std::string& text, bool cancel = false) const {
    v1::EmbedNodesRequest request;
    Connection::Parse("model: 'm' " + text, request);
    while (true) {
      grpc::ClientContext context;
      const auto reader = client_.graph->EmbedNodes(&context, request);
      for (v1::EmbedNodesResponse response; reader->Read(&response);) {
        if (!cancel) continue;
        context.TryCancel();
        return absl::OkStatus();
      }
      if (absl::Status status = FromGrpc(reader->Finish()); !absl::IsUnavailable(status))
        return status;
    }
  }

  TempFolder store_;
  std::unique_ptr<ServerProcess> server_ = ServerProcess::Start(store_.path()).value();
  Connection client_{server_->address()};
};

TEST_F(NodesTest, AStreamThatEndsEarlyGivesUpItsPlace) {
  ASSERT_OK(client_.Put("star", {StarGraph(100'000)}));
  for (const char* form : {"", "edge_operator: EDGE_OPERATOR_CONCAT"}) {
    ASSERT_OK(Embed(absl::StrCat("data { dataset { name: 'star' } } ", form), /*cancel=*/true));
    EXPECT_OK(Embed("data { dataset { name: 'star' } } ids: '0'"));
  }
}

TEST_F(NodesTest, CountsRowsAndRefusesOneThatNoMessageHolds) {
  ASSERT_OK(Embed("data { dataset { name: 'grid' } }"));
  EXPECT_THAT(Scrape(server_->metrics_address()), HasSubstr("graphkiln_embedded_rows_total 25\n"));

  Graph pair = StarGraph(2);
  for (const char letter : {'a', 'b'}) pair.add_node_ids(std::string(3 << 20, letter));
  ASSERT_OK(client_.Put("long", {pair}));
  EXPECT_OK(Embed("data { dataset { name: 'long' } }"));
  EXPECT_THAT(Embed("data { dataset { name: 'long' } } edge_operator: EDGE_OPERATOR_L1"),
              FailsWith(StatusCode::kFailedPrecondition, "use shorter ids"));
}

}  // namespace
}  // namespace graphkiln
