#include "models/training/schedule.h"

#include <algorithm>
#include <cmath>

#include "google/protobuf/util/time_util.h"

namespace graphkiln {
namespace {

constexpr double kLeastRelativeGain = 1e-4;
constexpr double kLeastGain = 1e-5;

// The last validation and the export come out of the budget too.
constexpr double kShareOfTimeForSteps = 0.98;

}  // namespace

google::protobuf::Duration ToProto(absl::Duration duration) {
  return google::protobuf::util::TimeUtil::MicrosecondsToDuration(
      absl::ToInt64Microseconds(duration));
}

absl::Duration TimeBudget(const v1::TrainingOptions& options) {
  if (options.has_time_budget()) return FromProto(options.time_budget());
  return options.steps() == 0 ? absl::Minutes(10) : absl::InfiniteDuration();
}

double WarmUp(uint64_t step, const Pace& pace) {
  return step < pace.warm_up ? static_cast<double>(step + 1) / static_cast<double>(pace.warm_up)
                             : 1;
}

Schedule::Schedule(const v1::TrainingOptions& options, const Pace& pace,
                   v1::TrainingSnapshot& state)
    : pace_(pace),
      may_stop_early_(options.steps() == 0 && pace.patience > 0),
      steps_(options.steps() == 0 ? pace.planned_steps : options.steps()),
      time_budget_(TimeBudget(options)),
      state_(state) {}

double Schedule::BudgetUsed() const {
  const double of_steps =
      steps_ == 0 ? 0 : static_cast<double>(state_.progress().step()) / static_cast<double>(steps_);
  const double of_time = absl::FDivDuration(FromProto(state_.progress().elapsed()), time_budget_);
  return std::clamp(of_time / kShareOfTimeForSteps, of_steps, 1.0);
}

double Schedule::CooldownUsed() const {
  if (state_.cooldown_to_step() == 0) return 0;
  return static_cast<double>(state_.progress().step() - state_.cooldown_from_step()) /
         static_cast<double>(state_.cooldown_to_step() - state_.cooldown_from_step());
}

double Schedule::FractionDone() const {
  if (state_.cooldown_to_step() == 0) return BudgetUsed();
  return std::max(BudgetUsed(), static_cast<double>(state_.progress().step()) /
                                    static_cast<double>(state_.cooldown_to_step()));
}

double Schedule::Rate() const {
  return WarmUp(state_.progress().step(), pace_) * (1 - BudgetUsed()) * (1 - CooldownUsed());
}

bool Schedule::ValidationIsDue() const {
  // The gaps widen with the run, which bounds both their cost and the history's length.
  const uint64_t last = state_.history().empty() ? 0 : state_.history().rbegin()->step();
  return state_.progress().step() >= last + std::max(pace_.validation_gap, last / 20);
}

void Schedule::RecordValidation(double loss) {
  const uint64_t step = state_.progress().step();
  const double least_gain = std::max(kLeastGain, kLeastRelativeGain * std::abs(loss));
  if (state_.improved_at_step() == 0 || loss < state_.improved_to() - least_gain) {
    state_.set_improved_at_step(step);
    state_.set_improved_to(loss);
  }
  const uint64_t patience = std::max(pace_.patience, state_.improved_at_step() / 2);
  if (may_stop_early_ && state_.cooldown_to_step() == 0 &&
      step >= state_.improved_at_step() + patience) {
    state_.set_cooldown_from_step(step);
    state_.set_cooldown_to_step(step + std::max<uint64_t>(1, step / 4));
  }
}

}  // namespace graphkiln
