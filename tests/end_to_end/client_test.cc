// The C++ client against a real server.
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <latch>
#include <thread>

#include "absl/cleanup/cleanup.h"
#include "absl/time/clock.h"
#include "models/graph/chunks.h"
#include "tests/end_to_end/end_to_end.h"
#include "tests/support/graphs.h"

namespace graphkiln {
namespace {

using ::absl::StatusCode;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::SizeIs;

constexpr uint64_t kEndless = 1'000'000'000;

v1::GenerateGraphsRequest Sample(std::string_view model, uint64_t count, uint64_t seed = 0) {
  v1::GenerateGraphsRequest request;
  request.set_model(model);
  request.set_count(count);
  request.set_seed(seed);
  return request;
}

v1::GraphSource Source(const std::vector<Graph>& graphs) {
  v1::GraphSource source;
  source.mutable_graphs()->Add(graphs.begin(), graphs.end());
  return source;
}

// Too large to go inline, but quick to learn from: most of it is node ids.
v1::GraphSource BulkySource() {
  std::vector<Graph> graphs = SmallGrids(24);
  for (Graph& graph : graphs) {
    for (int node = 0; node < graph.node_count(); ++node) {
      graph.add_node_ids(absl::StrCat(node, std::string(kChunkBytes / 64, 'x')));
    }
  }
  return Source(graphs);
}

v1::TrainRequest Training(std::string_view model, const v1::GraphSource& data) {
  v1::TrainRequest request;
  request.set_model(model);
  *request.mutable_data() = data;
  request.mutable_options()->set_steps(5);
  request.mutable_graphrnn();
  return request;
}

class ClientTest : public EndToEndTest {
 protected:
  std::vector<std::string> SampleBytes(int count, uint64_t seed = 0) const {
    std::vector<std::string> bytes;
    EXPECT_OK(client().GenerateGraphs(Sample("grid", count, seed), [&](const Graph& graph) {
      bytes.push_back(graph.SerializeAsString());
      return absl::OkStatus();
    }));
    return bytes;
  }

  std::vector<std::string> SampleBytesUnderLoad(int count) const {
    constexpr int kRivals = 3;
    std::latch streaming(kRivals);
    std::vector<std::jthread> rivals(kRivals);
    for (int seed = 1; std::jthread& rival : rivals) {
      rival = std::jthread([&, request =
                                   Sample("grid", kEndless, seed++)](const std::stop_token& stop) {
        bool first = true;
        const auto result = client().WithStopToken(stop).GenerateGraphs(request, [&](const Graph&) {
          if (std::exchange(first, false)) streaming.count_down();
          return absl::OkStatus();
        });
        if (first) streaming.count_down();
        EXPECT_EQ(result.status().code(), StatusCode::kCancelled);
      });
    }
    streaming.wait();
    return SampleBytes(count);
  }

  void ExpectNoDatasets() const {
    ASSERT_OK_AND_ASSIGN(const auto datasets, client().ListDatasets());
    EXPECT_THAT(datasets, IsEmpty());
  }
};

TEST_F(ClientTest, OneSeedGivesTheSameBytesWhateverElseHappens) {
  const std::vector<std::string> alone = SampleBytes(40);
  ASSERT_THAT(alone, SizeIs(40));
  EXPECT_FALSE(SampleBytes(40, /*seed=*/1) == alone);
  EXPECT_TRUE(SampleBytes(1) == std::vector(alone.begin(), alone.begin() + 1));
  EXPECT_TRUE(SampleBytes(7) == std::vector(alone.begin(), alone.begin() + 7));
  for (const char* workers : {"1", "4"}) {
    ASSERT_NO_FATAL_FAILURE(StartServer({"--workers", workers}));
    EXPECT_TRUE(SampleBytes(40) == alone) << workers;
    EXPECT_TRUE(SampleBytesUnderLoad(40) == alone) << workers;
  }
}

TEST_F(ClientTest, TheReportedSeedRepeatsARandomDraw) {
  v1::GenerateGraphsRequest request = Sample("grid", 1);
  request.clear_seed();
  ASSERT_OK_AND_ASSIGN(const Samples samples, client().GenerateGraphs(request));
  EXPECT_EQ(samples.provenance.version, 1);
  EXPECT_THAT(SampleBytes(1, samples.provenance.seed),
              ElementsAre(samples.graphs.at(0).SerializeAsString()));
}

TEST_F(ClientTest, ADeadlineOrACallbackEndsAStream) {
  const auto ignore = [](const Graph&) { return absl::OkStatus(); };
  const Client hurried = client().WithDeadline(absl::Now() + absl::Milliseconds(50));
  EXPECT_THAT(hurried.GenerateGraphs(Sample("grid", kEndless), ignore),
              FailsWith(StatusCode::kDeadlineExceeded, ""));
  const auto refuse = [](const Graph&) { return absl::DataLossError("disk full"); };
  EXPECT_THAT(client().GenerateGraphs(Sample("grid", kEndless), refuse),
              FailsWith(StatusCode::kDataLoss, "disk full"));
}

TEST_F(ClientTest, BadRequestsGetClearErrorsAndTheServerCarriesOn) {
  const Client client = this->client();
  const auto invalid = [](const char* text) {
    return FailsWith(StatusCode::kInvalidArgument, text);
  };
  EXPECT_THAT(client.GenerateGraphs(Sample("nope", 1)), FailsWith(StatusCode::kNotFound, "nope"));
  EXPECT_THAT(client.GenerateGraphs(Sample("../x", 1)), invalid("../x"));
  EXPECT_THAT(client.GenerateGraphs(Sample("grid", 0)), invalid("count is 0"));
  EXPECT_THAT(client.GenerateGraphs(Sample("grid", 1'000'000'000'000)), invalid("1000000000000"));
  EXPECT_THAT(client.StartTraining(Training("../x", Source(SmallGrids(4)))), invalid("../x"));
  const Graph broken = MakeGraph(2, {{0, 5}});
  EXPECT_THAT(client.StartTraining(Training("m", Source({broken}))), invalid("goes to node 5"));
  EXPECT_THAT(client.PutDataset("d", {broken}), invalid("goes to node 5"));
  EXPECT_THAT(client.StartTraining(Training("m", {})), invalid("graph"));
  EXPECT_THAT(client.PutDataset("d", {}), invalid("graph"));
  EXPECT_OK(client.CheckHealth());
  EXPECT_THAT(SampleBytes(1), SizeIs(1));
  ExpectNoDatasets();
}

TEST_F(ClientTest, LargeInputsAreUploadedAndDiscarded) {
  v1::ScoreGraphsRequest score;
  score.set_model("grid");
  *score.mutable_data() = BulkySource();
  ASSERT_GT(score.ByteSizeLong(), 4 << 20);
  ASSERT_OK_AND_ASSIGN(const auto scores, client().ScoreGraphs(score));
  EXPECT_THAT(scores.scores(), SizeIs(24));
  score.set_model("nope");
  EXPECT_THAT(client().ScoreGraphs(score), FailsWith(StatusCode::kNotFound, "nope"));

  v1::EvaluateGraphsRequest evaluate;
  *evaluate.mutable_reference() = *evaluate.mutable_generated() = score.data();
  ASSERT_OK_AND_ASSIGN(const auto result, client().EvaluateGraphs(evaluate));
  EXPECT_EQ(result.evaluation().generated().graphs(), 24);

  EXPECT_FALSE(client().StartTraining(Training("../x", score.data())).ok());
  ExpectNoDatasets();
}

TEST_F(ClientTest, ARepeatedRequestJoinsTheSameJob) {
  v1::TrainRequest request = Training("m", BulkySource());
  request.set_request_id("once");
  ASSERT_OK_AND_ASSIGN(const v1::Job started, client().StartTraining(request));
  ASSERT_OK_AND_ASSIGN(const v1::Job done, client().Train(request, [](const v1::Job&) {}));
  EXPECT_EQ(done.id(), started.id());
  ASSERT_OK_AND_ASSIGN(const v1::Job stored, client().GetJob(started.id()));
  EXPECT_EQ(stored.model_version(), 1);
  request.mutable_data()->mutable_graphs()->RemoveLast();
  EXPECT_THAT(client().StartTraining(request), FailsWith(StatusCode::kAlreadyExists, "once"));
  ExpectNoDatasets();
}

TEST_F(ClientTest, ListsCrossPages) {
  const Client client = this->client();
  for (int i = 0; i < 101; ++i) ASSERT_OK(client.PutDataset("d", SmallGrids(1)));
  ASSERT_OK_AND_ASSIGN(const auto datasets, client.ListDatasets());
  ASSERT_THAT(datasets, SizeIs(101));
  EXPECT_EQ(datasets.back().version(), 101);
}

TEST(NoServerTest, TheErrorNamesTheAddress) {
  // A port that is bound but not listening refuses connections, and nobody else can take it.
  const int holder = socket(AF_INET, SOCK_STREAM, 0);
  const absl::Cleanup release = [&] { close(holder); };
  sockaddr_in bound{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof bound;
  ASSERT_EQ(bind(holder, reinterpret_cast<sockaddr*>(&bound), size), 0);
  ASSERT_EQ(getsockname(holder, reinterpret_cast<sockaddr*>(&bound), &size), 0);
  const std::string address = absl::StrCat("127.0.0.1:", ntohs(bound.sin_port));
  const auto unavailable = FailsWith(StatusCode::kUnavailable, "no server answers at " + address);
  EXPECT_THAT(Client(address).CheckHealth(), unavailable);
  EXPECT_THAT(Client(address).StartTraining(Training("m", BulkySource())), unavailable);
}

}  // namespace
}  // namespace graphkiln
