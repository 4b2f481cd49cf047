#include "models/checkpoint/checkpoint.h"

#include "tests/support/matchers.h"

namespace graphkiln {
namespace {

using ::testing::ElementsAre;

constexpr const char* kSource = R"(
def scale(self, x: Tensor) -> Tensor:
    return x * self.factors
)";

NamedArrays Factors() { return {{"factors", {{2}, {2, 3}}}}; }

TEST(CheckpointTest, KeepsItsManifestWeightsAndCode) {
  v1::Manifest manifest;
  manifest.set_job_id("job");
  ASSERT_OK_AND_ASSIGN(const std::string bytes, WriteCheckpoint({manifest, kSource, Factors()}));
  EXPECT_EQ(ReadManifest(bytes)->job_id(), "job");

  ASSERT_OK_AND_ASSIGN(const auto module, ScriptModule::Load(bytes));
  EXPECT_THAT(module->Parameters()->at("factors").values, ElementsAre(2, 3));
  std::vector<ScriptModule::Argument> arguments = {Array<float>{{2}, {10, 100}}};
  EXPECT_THAT(module->Call("scale", arguments)->at(0).values, ElementsAre(20, 300));

  arguments = {Array<float>{{3}, {1, 2, 3}}};
  EXPECT_THAT(module->Call("scale", arguments), FailsWith(absl::StatusCode::kInternal, "size"));
  EXPECT_THAT(module->Call("missing", {}), FailsWith(absl::StatusCode::kInternal, "missing"));
}

TEST(CheckpointTest, RefusesWhatIsNotAWholeCheckpoint) {
  const std::string whole = *WriteCheckpoint({{}, kSource, Factors()});
  for (const std::string& bytes : {std::string(), std::string("text"), whole.substr(0, 900)}) {
    EXPECT_THAT(ReadManifest(bytes), FailsWith(absl::StatusCode::kDataLoss, "archive"));
    EXPECT_THAT(ScriptModule::Load(bytes), FailsWith(absl::StatusCode::kDataLoss, "archive"));
  }
  EXPECT_THAT(ReadManifest(*WriteArchive(kSource, Factors(), {})),
              FailsWith(absl::StatusCode::kDataLoss, "manifest.json"));
}

TEST(CheckpointTest, RefusesANewerFormat) {
  const ExtraFiles files = {{"manifest.json", R"({"format_version": 99, "novelty": 1})"}};
  EXPECT_THAT(ReadManifest(*WriteArchive(kSource, Factors(), files)),
              FailsWith(absl::StatusCode::kFailedPrecondition, "format 99"));
}

}  // namespace
}  // namespace graphkiln
