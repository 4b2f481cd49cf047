#include "models/training/loop.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "models/training/schedule.h"
#include "tests/models/training/fake_host.h"
#include "tests/support/matchers.h"

namespace graphkiln {
namespace {

// Its validation loss is a given function of the step, and its checkpoint is the best step.
struct ScriptedLearner : Learner {
  explicit ScriptedLearner(std::function<double(int)> loss) : loss_at(std::move(loss)) {}

  absl::StatusOr<double> Step(uint64_t step, double rate) override {
    steps = static_cast<int>(step) + 1;
    rates.push_back(rate);
    return 1;
  }
  absl::StatusOr<double> Validate() override { return loss_at(steps); }
  bool ready() const override { return steps >= ready_at; }
  bool stalled() const override { return steps >= stalled_at; }
  std::vector<std::span<char>> arrays() override { return {table}; }
  double tolerance() const override { return slack; }
  void KeepAsBest() override { best = absl::StrCat(steps); }
  std::string Save() const override { return best; }
  absl::Status Start(std::string_view saved) override {
    best = saved;
    return absl::OkStatus();
  }
  absl::StatusOr<std::string> Export(v1::Manifest /*manifest*/) override { return best; }

  std::function<double(int)> loss_at;
  double slack = 0;
  int ready_at = 0;
  int stalled_at = 1'000'000;
  std::string table = "....";
  int steps = 0;
  std::vector<double> rates;
  std::string best;
};

double Falling(int step) { return 1000.0 / (1 + step); }
double LowestAt300(int step) { return std::abs(step - 300); }

class LoopTest : public ::testing::Test {
 protected:
  absl::StatusOr<std::string> Run(Learner& learner, const std::string& snapshot = "") {
    return RunTraining(learner, manifest, snapshot, host.Now(), host);
  }
  v1::TrainingOptions& options() { return *manifest.mutable_training(); }

  v1::Manifest manifest;
  FakeHost host;
};

TEST_F(LoopTest, TakesExactlyTheStepsAskedForAndKeepsTheBest) {
  options().set_steps(5000);
  ScriptedLearner learner(LowestAt300);
  EXPECT_EQ(Run(learner).value(), "300");
  EXPECT_EQ(learner.steps, 5000);
  EXPECT_EQ(host.last.fraction_done(), 1);
}

TEST_F(LoopTest, LaterWeightsWinWithinTheTolerance) {
  options().set_steps(1000);
  ScriptedLearner learner(LowestAt300);
  learner.slack = 120;
  EXPECT_EQ(Run(learner).value(), "400");
}

TEST_F(LoopTest, SpendsItsTimeBudgetAndNoMore) {
  *options().mutable_time_budget() = ToProto(absl::Seconds(20));
  ScriptedLearner learner(Falling);
  ASSERT_OK(Run(learner));
  EXPECT_NEAR(learner.steps, 1950, 50);
  EXPECT_LT(learner.rates.front(), 0.1);
  EXPECT_GT(std::ranges::max(learner.rates), 0.9);
  EXPECT_LT(learner.rates.back(), 0.01);
}

TEST_F(LoopTest, CoolsDownAndStopsWhenNothingImproves) {
  ScriptedLearner learner(LowestAt300);
  EXPECT_EQ(Run(learner).value(), "300");
  EXPECT_LT(learner.steps, 8000);
  EXPECT_LT(learner.rates.back(), 0.01);
}

TEST_F(LoopTest, KeepsTheStartingWeightsIfNothingBeatsThem) {
  options().set_steps(100);
  ScriptedLearner learner([](int step) { return step; });
  EXPECT_EQ(Run(learner).value(), "0");
}

TEST_F(LoopTest, AResumedRunSpendsOnlyWhatIsLeftOfTheBudget) {
  *options().mutable_time_budget() = ToProto(absl::Seconds(20));
  host.stop_after = 1500;
  ScriptedLearner first(Falling);
  EXPECT_THAT(Run(first), FailsWith(absl::StatusCode::kCancelled, "stopped"));

  const std::string snapshot = std::exchange(host, {}).snapshot;
  ScriptedLearner second(Falling);
  ASSERT_OK(Run(second, snapshot));
  EXPECT_NEAR(second.rates.size(), 450, 50);
  EXPECT_THAT(Run(second, "damaged"), FailsWith(absl::StatusCode::kDataLoss, "snapshot"));
}

TEST_F(LoopTest, ASnapshotCarriesTheLearnersArrays) {
  options().set_steps(10);
  host.stop_after = 5;
  ScriptedLearner first(Falling);
  first.table = "kept";
  EXPECT_THAT(Run(first), FailsWith(absl::StatusCode::kCancelled, "stopped"));

  const std::string snapshot = std::exchange(host, {}).snapshot;
  ScriptedLearner second(Falling);
  ASSERT_OK(Run(second, snapshot));
  EXPECT_EQ(second.table, "kept");
  EXPECT_THAT(Run(second, snapshot + "!"), FailsWith(absl::StatusCode::kDataLoss, "snapshot"));
}

TEST_F(LoopTest, ValidatesOnceTheLearnerIsReadyAndEndsOnceItHasStalled) {
  ScriptedLearner learner([](int step) { return step; });
  learner.ready_at = 7;
  learner.stalled_at = 200;
  EXPECT_EQ(Run(learner).value(), "7");
  EXPECT_EQ(learner.steps, 200);
}

TEST_F(LoopTest, PublishesPreviews) {
  options().set_steps(350);
  *options().mutable_preview_every() = ToProto(absl::Seconds(1));
  ScriptedLearner learner(Falling);
  ASSERT_OK(Run(learner));
  EXPECT_THAT(host.previews, ::testing::ElementsAre("100", "200", "300"));
}

TEST_F(LoopTest, FailsWhenTheLossIsNotFinite) {
  ScriptedLearner learner([](int step) { return step < 100 ? 1 : NAN; });
  EXPECT_THAT(Run(learner), FailsWith(absl::StatusCode::kAborted, "diverged at step 100"));
}

TEST_F(LoopTest, RefusesABudgetOfNothing) {
  *options().mutable_time_budget() = ToProto(absl::Seconds(-1));
  EXPECT_THAT(CheckTrainingOptions(options()),
              FailsWith(absl::StatusCode::kInvalidArgument, "time_budget is -1s"));
}

}  // namespace
}  // namespace graphkiln
