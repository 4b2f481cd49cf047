#pragma once

#include "absl/time/time.h"
#include "google/protobuf/duration.pb.h"
#include "graphkiln/v1/snapshot.pb.h"
#include "graphkiln/v1/training.pb.h"
#include "models/training/learner.h"

namespace graphkiln {

inline absl::Duration FromProto(const google::protobuf::Duration& duration) {
  return absl::Seconds(duration.seconds()) + absl::Nanoseconds(duration.nanos());
}

google::protobuf::Duration ToProto(absl::Duration duration);

// With its default filled in, which may be infinite.
absl::Duration TimeBudget(const v1::TrainingOptions& options);

// The share of the learning rate to use while the optimiser's moments settle.
double WarmUp(uint64_t step, const Pace& pace = {});

// When a run validates, how fast it learns and when it ends. All its state is in the snapshot.
//
// The rate warms up, and then falls linearly to 0 at the end of the budget. If validation stops
// improving before then, the fall is squeezed into a short cooldown. A run with a set number of
// steps never stops early.
class Schedule {
 public:
  // `state` must outlive this.
  Schedule(const v1::TrainingOptions& options, const Pace& pace, v1::TrainingSnapshot& state);

  // From 0 to 1, at which the run ends.
  double FractionDone() const;

  // The share of the peak learning rate for the next step.
  double Rate() const;

  bool ValidationIsDue() const;
  void RecordValidation(double loss);

 private:
  double BudgetUsed() const;
  double CooldownUsed() const;

  Pace pace_;
  bool may_stop_early_;
  uint64_t steps_;
  absl::Duration time_budget_;
  v1::TrainingSnapshot& state_;
};

}  // namespace graphkiln
