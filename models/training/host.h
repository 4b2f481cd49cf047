#pragma once

#include <span>
#include <string_view>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "graphkiln/v1/training.pb.h"

namespace graphkiln {

// What a training run needs from the process around it. It is called from the run's own thread.
class TrainingHost {
 public:
  virtual ~TrainingHost() = default;

  // The time since any fixed moment. It never goes back.
  virtual absl::Duration Now() = 0;

  // Asked after every step, so it must be cheap. On true, the run saves a snapshot and returns
  // CANCELLED.
  virtual bool ShouldStop() = 0;

  // Called a few times a second at most.
  virtual void ReportProgress(const v1::TrainingProgress& progress) = 0;

  // Something that the user should know. A resumed run repeats its earlier notes.
  virtual void ReportNote(std::string_view note) = 0;

  // Keeps what a later run needs to go on from here, in place of the last snapshot. That run
  // gets the pieces joined.
  virtual absl::Status SaveSnapshot(std::span<const std::string_view> pieces) = 0;

  // Publishes a checkpoint of the unfinished run.
  virtual absl::Status PublishPreview(std::string_view checkpoint) = 0;
};

}  // namespace graphkiln
