#include "models/evaluation/evaluator.h"
#include "tests/server/connection.h"
#include "tests/support/files.h"
#include "tests/support/graphs.h"
#include "tests/support/matchers.h"
#include "tests/support/server_process.h"

namespace graphkiln {
namespace {

using ::absl::StatusCode;

// A real server, with the bundled model `grid` and a dataset `real`.
class EvaluateTest : public testing::Test {
 protected:
  void SetUp() override { ASSERT_OK(client_.Put("real", real_)); }

  absl::StatusOr<v1::EvaluateGraphsResponse> Call(const std::string& text) const {
    v1::EvaluateGraphsRequest request;
    Connection::Parse("reference { dataset { name: 'real' } } " + text, request);
    grpc::ClientContext context;
    v1::EvaluateGraphsResponse response;
    GK_RETURN_IF_ERROR(FromGrpc(client_.graph->EvaluateGraphs(&context, request, &response)));
    return response;
  }

  const std::vector<Graph> real_ = {GridGraph(10, 12), GridGraph(11, 11), CycleGraph(3)};
  TempFolder store_;
  std::unique_ptr<ServerProcess> server_ = ServerProcess::Start(store_.path()).value();
  Connection client_{server_->address()};
};

TEST_F(EvaluateTest, JudgesInlineGraphsAsTheLibraryDoes) {
  ASSERT_OK_AND_ASSIGN(const auto response, Call(R"(
      generated { graphs { node_count: 3 edges: [0, 1, 1, 2] } }
      training { graphs { node_count: 4 edges: [0, 1, 0, 2, 0, 3] } }
      kernel: KERNEL_TV skip_spectra: true seed: 7)"));
  const auto expected = Evaluate({real_, std::vector{GridGraph(1, 3)}, std::vector{StarGraph(4)}},
                                 {.kernel = v1::KERNEL_TV, .seed = 7, .skip_spectra = true});
  EXPECT_THAT(response.evaluation(), EqualsProto(expected.value()));
  EXPECT_EQ(response.seed(), 7);
}

TEST_F(EvaluateTest, JudgesTheGraphsThatGenerateGivesForTheSeed) {
  ASSERT_OK_AND_ASSIGN(const auto response,
                       Call("model: 'grid' count: 100 training { dataset { name: 'real' } }"));
  ASSERT_OK_AND_ASSIGN(
      const auto samples,
      client_.Generate(absl::StrCat("model: 'grid' count: 100 seed: ", response.seed())));
  EXPECT_EQ(response.version(), samples.version);
  EXPECT_THAT(
      response.evaluation(),
      EqualsProto(Evaluate({real_, samples.graphs, real_}, {.seed = response.seed()}).value()));
}

TEST_F(EvaluateTest, AModelsCopiesOfItsTrainingGraphsAreNotNovel) {
  // Few of the model's grids are in the reference, but it was trained on every one.
  ASSERT_OK_AND_ASSIGN(const auto response, Call("model: 'grid' count: 100 seed: 1"));
  EXPECT_LT(response.evaluation().novel(), 0.05);
}

TEST_F(EvaluateTest, RefusesBadRequestsAndCarriesOn) {
  const std::string one = "generated { graphs { node_count: 1 } } ";
  for (const auto& [request, message] : std::vector<std::pair<std::string, std::string>>{
           {"", "exactly one of generated and model"},
           {one + "model: 'grid'", "exactly one of generated and model"},
           {one + "count: 5", "only to a model"},
           {one + "kernel: 9", "kernel is 9"},
           {one + "training {}", "training"},
           {"model: '../x'", "model"},
           {"model: 'grid' count: 4000000000", "count is 4000000000"},
           {"generated { graphs { node_count: 2 edges: [0, 2] } }", "generated"},
           {"generated { graphs { node_count: 7000 } }", "skip_spectra"},
       }) {
    EXPECT_THAT(Call(request), FailsWith(StatusCode::kInvalidArgument, message)) << request;
  }
  EXPECT_THAT(Call("model: 'absent'"), FailsWith(StatusCode::kNotFound, "absent"));
  ASSERT_OK_AND_ASSIGN(const auto response, Call("model: 'grid' skip_spectra: true"));
  EXPECT_EQ(response.evaluation().generated().graphs(), 1024);
}

}  // namespace
}  // namespace graphkiln
