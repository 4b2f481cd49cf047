#include "models/training/loop.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/str_format.h"
#include "google/protobuf/util/time_util.h"
#include "models/graph/status_macros.h"
#include "models/training/schedule.h"
#include "models/training/snapshot.h"

namespace graphkiln {
namespace {

constexpr absl::Duration kReportPeriod = absl::Milliseconds(250);
constexpr absl::Duration kSnapshotPeriod = absl::Seconds(10);
// A large snapshot is put off until training has had this many times as long as the last one took.
constexpr int kTrainingPerSnapshot = 20;

// Says when a period has passed since it last said so.
class Every {
 public:
  Every(absl::Duration period, absl::Duration now) : period_(period), next_(now + period) {}

  bool IsDue(absl::Duration now) {
    if (now < next_) return false;
    next_ = now + period_;
    return true;
  }

 private:
  absl::Duration period_;
  absl::Duration next_;
};

class Run {
 public:
  // The learner has started.
  Run(Learner& learner, v1::Manifest manifest, v1::TrainingSnapshot state, TrainingHost& host)
      : learner_(learner), manifest_(std::move(manifest)), host_(host), state_(std::move(state)) {}

  absl::StatusOr<std::string> ToTheEnd(absl::Duration start) {
    const v1::TrainingOptions& options = manifest_.training();
    const absl::Duration origin = start - FromProto(progress().elapsed());
    Every report(kReportPeriod, start);
    next_snapshot_ = start + kSnapshotPeriod;
    Every preview(
        options.has_preview_every() ? FromProto(options.preview_every()) : absl::InfiniteDuration(),
        start);
    // The starting weights compete too: fine-tuning must not make a model worse.
    if (ValidationIsDue()) GK_RETURN_IF_ERROR(Validate());

    while (progress().fraction_done() < 1) {
      GK_RETURN_IF_ERROR(Step());
      const absl::Duration now = host_.Now();
      *progress().mutable_elapsed() = ToProto(now - origin);
      const bool stalled = options.steps() == 0 && learner_.stalled();
      progress().set_fraction_done(stalled ? 1 : schedule_.FractionDone());
      if (progress().fraction_done() >= 1 || ValidationIsDue()) GK_RETURN_IF_ERROR(Validate());
      if (report.IsDue(now)) host_.ReportProgress(progress());
      const bool stopping = host_.ShouldStop();
      if (stopping || now >= next_snapshot_) GK_RETURN_IF_ERROR(SaveSnapshot());
      if (stopping) return absl::CancelledError("training was stopped");
      if (preview.IsDue(now)) {
        GK_ASSIGN_OR_RETURN(const std::string checkpoint, Export());
        GK_RETURN_IF_ERROR(host_.PublishPreview(checkpoint));
      }
    }
    host_.ReportProgress(progress());
    return Export();
  }

 private:
  v1::TrainingProgress& progress() { return *state_.mutable_progress(); }

  absl::Status CheckFinite(double loss) {
    if (std::isfinite(loss)) return absl::OkStatus();
    return absl::AbortedError(absl::StrFormat(
        "training diverged at step %d; try a lower learning_rate", progress().step()));
  }

  absl::Status Step() {
    constexpr uint64_t kStepsAveraged = 50;
    GK_ASSIGN_OR_RETURN(const double loss, learner_.Step(progress().step(), schedule_.Rate()));
    progress().set_step(progress().step() + 1);
    const double share = 1.0 / static_cast<double>(std::min(progress().step(), kStepsAveraged));
    progress().set_training_loss(std::lerp(progress().training_loss(), loss, share));
    return CheckFinite(loss);
  }

  bool ValidationIsDue() const {
    return learner_.ready() && (state_.history().empty() || schedule_.ValidationIsDue());
  }

  absl::Status Validate() {
    GK_ASSIGN_OR_RETURN(const double loss, learner_.Validate());
    GK_RETURN_IF_ERROR(CheckFinite(loss));
    if (progress().step() == 0) progress().set_training_loss(loss);
    progress().set_validation_loss(loss);
    if (!progress().has_best_validation_loss() || loss < progress().best_validation_loss()) {
      progress().set_best_validation_loss(loss);
    }
    if (loss <= progress().best_validation_loss() + learner_.tolerance()) {
      state_.set_kept_loss(loss);
      learner_.KeepAsBest();
    }
    schedule_.RecordValidation(loss);
    *state_.add_history() = progress();
    return absl::OkStatus();
  }

  absl::Status SaveSnapshot() {
    const absl::Duration before = host_.Now();
    GK_RETURN_IF_ERROR(WriteSnapshot(state_, learner_, host_));
    const absl::Duration now = host_.Now();
    next_snapshot_ = now + std::max(kSnapshotPeriod, kTrainingPerSnapshot * (now - before));
    return absl::OkStatus();
  }

  absl::StatusOr<std::string> Export() {
    *manifest_.mutable_create_time() = google::protobuf::util::TimeUtil::GetCurrentTime();
    *manifest_.mutable_history() = state_.history();
    if (!state_.history().empty()) {
      (*manifest_.mutable_scores())["validation_loss"] = state_.kept_loss();
    }
    return learner_.Export(manifest_);
  }

  Learner& learner_;
  v1::Manifest manifest_;
  TrainingHost& host_;
  v1::TrainingSnapshot state_;
  Schedule schedule_{manifest_.training(), learner_.pace(), state_};
  absl::Duration next_snapshot_;
};

absl::Status CheckAtLeast(std::string_view field, const google::protobuf::Duration& duration,
                          absl::Duration least) {
  if (FromProto(duration) >= least) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrFormat("options.%s is %v, but must be at least %v",
                                                    field, FromProto(duration), least));
}

}  // namespace

absl::Status CheckTrainingOptions(const v1::TrainingOptions& options) {
  if (options.has_time_budget()) {
    GK_RETURN_IF_ERROR(CheckAtLeast("time_budget", options.time_budget(), absl::Milliseconds(1)));
  }
  if (options.has_preview_every()) {
    GK_RETURN_IF_ERROR(CheckAtLeast("preview_every", options.preview_every(), absl::Seconds(1)));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> RunTraining(Learner& learner, v1::Manifest manifest,
                                        std::string snapshot, absl::Duration start,
                                        TrainingHost& host) {
  v1::TrainingOptions& options = *manifest.mutable_training();
  if (const absl::Duration budget = TimeBudget(options); budget != absl::InfiniteDuration()) {
    *options.mutable_time_budget() = ToProto(budget);
  }
  GK_ASSIGN_OR_RETURN(v1::TrainingSnapshot state, StartFrom(std::move(snapshot), learner));
  return Run(learner, std::move(manifest), std::move(state), host).ToTheEnd(start);
}

}  // namespace graphkiln
