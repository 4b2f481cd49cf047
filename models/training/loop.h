// The training loop of every family: it keeps the budget, sets the learning rate, validates, stops
// early and saves snapshots.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "graphkiln/v1/model.pb.h"
#include "models/training/host.h"
#include "models/training/learner.h"

namespace graphkiln {

absl::Status CheckTrainingOptions(const v1::TrainingOptions& options);

// Trains as `manifest.training` says, going on from `snapshot` unless it is empty, and returns the
// checkpoint. The budget is spent from `start`, by the host's clock.
absl::StatusOr<std::string> RunTraining(Learner& learner, v1::Manifest manifest,
                                        std::string snapshot, absl::Duration start,
                                        TrainingHost& host);

}  // namespace graphkiln
