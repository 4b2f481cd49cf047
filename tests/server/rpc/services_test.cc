
#include "absl/time/clock.h"
#include "server/server.h"
#include "server/system/file.h"
#include "server/system/text.h"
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
using ::testing::IsEmpty;
using ::testing::Not;
using Stub = v1::StoreService::Stub;

auto IsInvalid(const std::string& text) { return FailsWith(StatusCode::kInvalidArgument, text); }

// A server in this process, whose store begins with the bundled model `grid` as `m`.
class ServicesTest : public testing::Test {
 protected:
  ServicesTest() {
    folder_.Write("models/m/1/model.pt", checkpoint_);
    options_.store = folder_.path();
    options_.listen = options_.metrics = "127.0.0.1:0";
    options_.grace = absl::ZeroDuration();
  }

  // Starts the server on first use.
  Connection& client() {
    if (client_ == nullptr) {
      server_ = Server::Start(options_).value();
      client_ = std::make_unique<Connection>(server_->address());
    }
    return *client_;
  }

  // Begins a stream of a billion graphs, and reads its first message.
  auto StartEndless(grpc::ClientContext& context) {
    v1::GenerateGraphsRequest request;
    Connection::Parse("model: 'm' count: 1000000000", request);
    auto reader = client().graph->GenerateGraphs(&context, request);
    v1::GenerateGraphsResponse response;
    reader->Read(&response);
    return reader;
  }

  absl::Status RetryWhileUnavailable() {
    while (true) {
      absl::Status status = client().Generate("model: 'm' count: 1").status();
      if (!absl::IsUnavailable(status)) return status;
    }
  }

  const std::string checkpoint_ =
      FileContents(ServerProgram().parent_path() / "../share/graphkiln/models/grid.pt");
  TempFolder folder_;
  ServerOptions options_;
  std::unique_ptr<Server> server_;
  std::unique_ptr<Connection> client_;
};

TEST_F(ServicesTest, ADrawnSeedRepeatsTheGraphsWhateverTheCount) {
  ASSERT_OK_AND_ASSIGN(const auto many, client().Generate("model: 'm' count: 200"));
  ASSERT_EQ(many.graphs.size(), 200);
  EXPECT_EQ(many.version, 1);
  EXPECT_LT(many.seed, uint64_t{1} << 53);
  ASSERT_OK_AND_ASSIGN(const auto few,
                       client().Generate(absl::StrCat("model: 'm' count: 2 seed: ", many.seed)));
  EXPECT_THAT(few.graphs, ElementsAre(EqualsProto(many.graphs[0]), EqualsProto(many.graphs[1])));
  EXPECT_EQ(client().Generate("model: 'm' count: 1 seed: 0").value().seed, 0);
}

TEST_F(ServicesTest, BadRequestsGetClearErrorsAndTheServerCarriesOn) {
  folder_.Write("models/cut/1/model.pt", checkpoint_.substr(0, checkpoint_.size() / 2));
  const Connection& to = client();
  EXPECT_THAT(to.Generate("model: 'x' count: 1"), FailsWith(StatusCode::kNotFound, "\"x\""));
  EXPECT_THAT(to.Generate("model: 'm' version: 9 count: 1"), FailsWith(StatusCode::kNotFound, "9"));
  EXPECT_THAT(to.Generate("model: 'cut' count: 1"), FailsWith(StatusCode::kDataLoss, "cut@1"));
  EXPECT_THAT(to.Generate("model: '../x' count: 1"), IsInvalid("model is \"../x\""));
  EXPECT_THAT(to.Generate("model: 'm'"), IsInvalid("count is 0"));
  EXPECT_THAT(to.Generate("model: 'm' count: 1000000000000"), IsInvalid("count is 1000000000000"));
  EXPECT_THAT(to.Generate("model: 'm' count: 9 options { max_nodes: 999999999 }"),
              IsInvalid("max_nodes"));
  EXPECT_THAT(to.Score("model: 'm'"), IsInvalid("data is empty"));
  EXPECT_THAT(to.Score("model: 'm' orders: 1025"), IsInvalid("orders is 1025"));
  EXPECT_THAT(to.Score("model: 'm' data { graphs {} dataset {} }"), IsInvalid("both"));
  EXPECT_THAT(to.Score("model: 'm' data { graphs { node_count: 2 edges: [0, 7] } }"),
              IsInvalid("data: graph 0"));
  EXPECT_THAT(to.Put("../x", {CycleGraph(3)}), IsInvalid("name is \"../x\""));
  EXPECT_THAT(to.Put("d", {}), IsInvalid("empty"));
  EXPECT_THAT(to.Put("d", {CycleGraph(3), MakeGraph(2, {{0, 7}})}), IsInvalid("graph 1"));
  EXPECT_THAT(to.Watch("../x"), IsInvalid("id is \"../x\""));
  EXPECT_THAT(to.Watch("20260101-000000-00000000"), FailsWith(StatusCode::kNotFound, "no job"));
  EXPECT_THAT(to.Call(&Stub::DeleteModel, "name: 'm'"), IsInvalid("exactly one"));
  EXPECT_THAT(to.Call(&Stub::ListModels, "page_token: '/'"), IsInvalid("page_token"));
  EXPECT_OK(to.Generate("model: 'm' count: 1"));
}

TEST_F(ServicesTest, AScoreDependsOnNeitherPositionNorSource) {
  ASSERT_OK(client().Put("d", {GridGraph(3, 3), MakeGraph(3, {{0, 1}, {1, 2}})}));
  ASSERT_OK_AND_ASSIGN(const auto stored,
                       client().Score("model: 'm' seed: 1 data { dataset { name: 'd' } }"));
  ASSERT_EQ(stored.size(), 2);
  EXPECT_LT(stored[1].log_likelihood(), 0);
  EXPECT_THAT(client()
                  .Score("model: 'm' seed: 1 data { graphs { node_count: 3 edges: [0, 1, 1, 2] } }")
                  .value(),
              ElementsAre(EqualsProto(stored[1])));
}

TEST_F(ServicesTest, OverloadIsRefusedUntilAStalledCallIsCancelled) {
  options_.max_requests = 1;
  grpc::ClientContext context;
  const auto stalled = StartEndless(context);
  EXPECT_THAT(client().Generate("model: 'm' count: 1"),
              FailsWith(StatusCode::kUnavailable, "try again"));
  EXPECT_OK(client().Call(&Stub::ListModels, ""));
  context.TryCancel();
  EXPECT_OK(RetryWhileUnavailable());
}

TEST_F(ServicesTest, ADeadlineEndsTheWorkAndFreesItsPlace) {
  options_.max_requests = 1;
  client();
  grpc::ClientContext context;
  context.set_deadline(absl::ToChronoTime(absl::Now() + absl::Milliseconds(500)));
  const auto reader = StartEndless(context);
  for (v1::GenerateGraphsResponse response; reader->Read(&response);) continue;
  EXPECT_EQ(reader->Finish().error_code(), grpc::DEADLINE_EXCEEDED);
  EXPECT_OK(RetryWhileUnavailable());
}

TEST_F(ServicesTest, AGraphLargerThanAMessageGoesUpInChunks) {
  ASSERT_OK_AND_ASSIGN(const v1::Dataset dataset, client().Put("d", {GridGraph(700, 700)}));
  EXPECT_GT(dataset.size_bytes(), 4 << 20);
  EXPECT_EQ(dataset.summary().edges(), 2 * 700 * 699);
  EXPECT_THAT(client().Call(&Stub::GetDataset, "name: 'd'").value().dataset(),
              EqualsProto(dataset));
}

TEST_F(ServicesTest, ABrokenOffUploadLeavesNothing) {
  EXPECT_THAT(client().Put("d", {CycleGraph(3)}, /*last=*/false), IsInvalid("nothing was stored"));
  EXPECT_THAT(client().Call(&Stub::ListDatasets, "").value().datasets(), IsEmpty());
  EXPECT_THAT(ListFolder(folder_.path() / "staging").value(), IsEmpty());
}

TEST_F(ServicesTest, ListsComeInPagesByNameAndNumber) {
  for (int i = 0; i < 11; ++i) ASSERT_OK(client().Put(i == 0 ? "b" : "a", {CycleGraph(3)}));
  ASSERT_OK(client().Call(&Stub::DeleteDataset, "name: 'a' version: 2"));
  std::string seen;
  std::string token;
  do {
    ASSERT_OK_AND_ASSIGN(
        const auto page,
        client().Call(&Stub::ListDatasets, "page_size: 5 page_token: '" + token + "'"));
    for (const auto& dataset : page.datasets())
      absl::StrAppend(&seen, dataset.name(), dataset.version());
    seen += '|';
    token = page.next_page_token();
  } while (!token.empty());
  EXPECT_EQ(seen, "a1a3a4a5a6|a7a8a9a10b1|");
}

TEST_F(ServicesTest, ModelsAreListedBrieflyEvenIfDamaged) {
  folder_.Write("models/m/2/model.pt", "damaged");
  ASSERT_OK_AND_ASSIGN(const auto list, client().Call(&Stub::ListModels, ""));
  ASSERT_EQ(list.models_size(), 2);
  EXPECT_EQ(list.models(0).size_bytes(), checkpoint_.size());
  EXPECT_THAT(list.models(0).manifest().graphrnn().outlines(), IsEmpty());
  EXPECT_THAT(list.models(1).manifest().notes(), ElementsAre(HasSubstr("m@2")));
  ASSERT_OK_AND_ASSIGN(const auto whole, client().Call(&Stub::GetModel, "name: 'm' version: 1"));
  EXPECT_THAT(whole.model().manifest().graphrnn().outlines(), Not(IsEmpty()));
  EXPECT_EQ(client().Generate("model: 'm' count: 1").value().version, 1);
}

TEST_F(ServicesTest, ALargeModelDownloadsWhole) {
  const std::string archive = checkpoint_ + std::string(5 << 20, 'x');
  client();
  folder_.Write("models/large/3/model.pt", archive);
  v1::DownloadModelRequest request;
  request.set_name("large");
  grpc::ClientContext context;
  const auto reader = client().store->DownloadModel(&context, request);
  std::string bytes;
  for (v1::DownloadModelResponse response; reader->Read(&response); bytes += response.data()) {
    EXPECT_EQ(response.version(), 3);
  }
  EXPECT_OK(FromGrpc(reader->Finish()));
  EXPECT_TRUE(bytes == archive);
}

TEST_F(ServicesTest, TheNextRequestSeesADeletion) {
  folder_.Write("models/m/2/model.pt", checkpoint_);
  EXPECT_EQ(client().Generate("model: 'm' count: 1").value().version, 2);
  ASSERT_OK(client().Call(&Stub::DeleteModel, "name: 'm' version: 2"));
  EXPECT_EQ(client().Generate("model: 'm' count: 1").value().version, 1);
  EXPECT_THAT(client().Call(&Stub::DeleteModel, "name: 'm' all_versions: true").value().versions(),
              ElementsAre(1));
  EXPECT_THAT(client().Generate("model: 'm' count: 1"), FailsWith(StatusCode::kNotFound, "\"m\""));
}

TEST_F(ServicesTest, MetricsCountCallsWithoutTheirText) {
  ASSERT_OK(client().Generate("model: 'm' count: 3"));
  ASSERT_FALSE(client().Generate("model: 'secret' count: 1").ok());
  const std::string text = Scrape(server_->metrics_address());
  for (const char* line :
       {R"(graphkiln_requests_total{code="OK",method="GenerateGraphs"} 1)",
        R"(graphkiln_requests_total{code="NOT_FOUND",method="GenerateGraphs"} 1)",
        R"(graphkiln_request_duration_seconds_count{method="GenerateGraphs"} 2)",
        R"(graphkiln_jobs{state="running"} 0)", "graphkiln_queue_depth ",
        "graphkiln_generated_graphs_total 3", "graphkiln_model_loads_total 1",
        "process_resident_memory_bytes "}) {
    EXPECT_THAT(text, HasSubstr(absl::StrCat("\n", line)));
  }
  EXPECT_THAT(text, Not(HasSubstr("secret")));
}

TEST_F(ServicesTest, OnlyAFreeLoopbackPortWillDo) {
  client();
  for (std::string ServerOptions::* const address :
       {&ServerOptions::listen, &ServerOptions::metrics}) {
    ServerOptions options = options_;
    options.*address = server_->address();
    EXPECT_THAT(Server::Start(options), FailsWith(StatusCode::kUnavailable, "port is taken"));
    options.*address = "127.example.com:0";
    EXPECT_THAT(Server::Start(options), IsInvalid("must be an IP address"));
  }
  for (const char* open : {"0.0.0.0:0", "[::]:0", ":0"}) {
    ServerOptions options = options_;
    options.listen = open;
    EXPECT_THAT(Server::Start(options), IsInvalid("only on loopback"));
  }
  options_.metrics = "";
  EXPECT_EQ(Server::Start(options_).value()->metrics_address(), "");
}

TEST_F(ServicesTest, ReflectionCanDescribeTheHealthService) {
  client();
  const auto* reflected = google::protobuf::DescriptorPool::generated_pool();
  EXPECT_NE(reflected->FindMethodByName("grpc.health.v1.Health.Check"), nullptr);
}

TEST(BoundedText, CutsBetweenCharacters) {
  EXPECT_EQ(BoundedText("short"), "short");
  const std::string start(1999, 'x');
  EXPECT_EQ(BoundedText(start + "é and more"), start + "...");
}

}  // namespace
}  // namespace graphkiln
