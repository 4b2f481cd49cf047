// Checks against public data and figures computed from it with NetworkX and NumPy.
#include <string>
#include <utility>

#include "absl/strings/str_split.h"
#include "client/formats/graph_files.h"
#include "google/protobuf/struct.pb.h"
#include "google/protobuf/util/json_util.h"
#include "models/evaluation/evaluator.h"
#include "tests/support/files.h"
#include "tests/support/graphs.h"
#include "tests/support/matchers.h"

namespace graphkiln {
namespace {

void ExpectMmd(const EvaluationSets& sets, v1::Kernel kernel, const google::protobuf::Value& json) {
  ASSERT_OK_AND_ASSIGN(const v1::Evaluation evaluation,
                       Evaluate(sets, {.kernel = kernel, .skip_baselines = true}));
  const auto expected = [&](const char* name) {
    return json.struct_value().fields().at(name).number_value();
  };
  EXPECT_NEAR(evaluation.mmd().degree(), expected("degree"), 1e-9);
  EXPECT_NEAR(evaluation.mmd().clustering(), expected("clustering"), 1e-9);
  EXPECT_NEAR(evaluation.mmd().orbit(), expected("orbit"), 1e-9);
  EXPECT_NEAR(evaluation.mmd().spectral(), expected("spectral"), 1e-9);
}

TEST(PublishedTest, MatchesTheExpectedMmd) {
  const auto file = PublicData("graph-sets/expected-mmd.json");
  if (!file) GTEST_SKIP() << kNoData;
  google::protobuf::Struct pairs;
  ASSERT_OK(google::protobuf::util::JsonStringToMessage(FileContents(*file), &pairs));
  ASSERT_FALSE(pairs.fields().empty());
  for (const auto& [name, kernels] : pairs.fields()) {
    SCOPED_TRACE(name);
    const std::pair<std::string, std::string> files = absl::StrSplit(name, " vs ");
    ASSERT_OK_AND_ASSIGN(const auto reference, ReadGraphs(file->parent_path() / files.first));
    ASSERT_OK_AND_ASSIGN(const auto generated, ReadGraphs(file->parent_path() / files.second));
    ExpectMmd({reference, generated}, v1::KERNEL_EMD, kernels.struct_value().fields().at("emd"));
    ExpectMmd({reference, generated}, v1::KERNEL_TV, kernels.struct_value().fields().at("tv"));
  }
}

TEST(PublishedTest, TellsStronglyRegularGraphsApartAndMatchesTheirCopies) {
  const auto file = PublicData("files/sr251256.g6");
  if (!file) GTEST_SKIP() << kNoData;
  ASSERT_OK_AND_ASSIGN(const std::vector<Graph> graphs, ReadGraphs(*file));
  Random random(1);
  std::vector<Graph> copies;
  copies.reserve(60);
  for (int i = 0; i < 60; ++i) copies.push_back(Shuffled(graphs[i % 15], random));
  ASSERT_OK_AND_ASSIGN(const v1::Evaluation evaluation,
                       Evaluate({graphs, copies, std::span(graphs).first(12)}));
  EXPECT_EQ(evaluation.reference().unique(), 1);
  EXPECT_EQ(evaluation.generated().unique(), 0.25);
  EXPECT_EQ(evaluation.novel(), 0.2);
  EXPECT_THAT(evaluation.notes(), testing::IsEmpty());
}

}  // namespace
}  // namespace graphkiln
