// A snapshot is a length of 8 bytes, a TrainingSnapshot of that length, and the learner's arrays.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "graphkiln/v1/snapshot.pb.h"
#include "models/training/host.h"
#include "models/training/learner.h"

namespace graphkiln {

absl::Status WriteSnapshot(v1::TrainingSnapshot state, Learner& learner, TrainingHost& host);

// Starts the learner, afresh if the snapshot is empty, and returns the loop's own state.
absl::StatusOr<v1::TrainingSnapshot> StartFrom(std::string snapshot, Learner& learner);

// For a snapshot that can't be read.
absl::Status DamagedSnapshot();

}  // namespace graphkiln
