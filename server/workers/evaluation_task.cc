#include "server/workers/evaluation_task.h"

#include <algorithm>
#include <atomic>
#include <utility>

#include "models/evaluation/evaluator.h"

namespace graphkiln {
namespace {

// What one request's tasks share. Between stages only one task is left to touch it.
struct Progress {
  Progress(Pool& pool, std::shared_ptr<Outlet<v1::Evaluation>> outlet, const EvaluationSets& sets,
           const EvaluationOptions& options)
      : pool(pool), outlet(std::move(outlet)), evaluator(sets, options) {}

  Pool& pool;
  const std::shared_ptr<Outlet<v1::Evaluation>> outlet;
  Evaluator evaluator;
  int items = 0;
  std::atomic<int> next_item = 0;
  std::atomic<int> tasks = 1;
};

// Takes items of one stage until none is left. The last task to leave starts the next stage.
class StageTask final : public Task {
 public:
  explicit StageTask(std::shared_ptr<Progress> progress) : progress_(std::move(progress)) {}

  bool Prepare() override {
    if (std::exchange(needs_item_, false)) item_ = progress_->next_item++;
    if (item_ < progress_->items && !progress_->outlet->abandoned()) return true;
    if (--progress_->tasks == 0) StartNextStage();
    return false;
  }

  void Step(std::span<const std::shared_ptr<Task>> /*batch*/) override {
    needs_item_ = progress_->evaluator.Advance(item_);
  }

 private:
  void StartNextStage() const {
    Progress& progress = *progress_;
    const absl::StatusOr<int> items = progress.outlet->abandoned()
                                          ? absl::CancelledError("the call was cancelled")
                                          : progress.evaluator.NextStage();
    if (!items.ok()) {
      progress.outlet->Fail(items.status());
    } else if (*items == 0) {
      progress.outlet->Send({progress.evaluator.Result()}, nullptr);
    } else {
      const int tasks = std::min(progress.pool.workers(), *items);
      progress.items = *items;
      progress.next_item = 0;
      progress.tasks = tasks;
      for (int i = 0; i < tasks; ++i) progress.pool.Submit(std::make_shared<StageTask>(progress_));
    }
  }

  const std::shared_ptr<Progress> progress_;
  int item_ = 0;
  bool needs_item_ = true;
};

}  // namespace

void StartEvaluation(Pool& pool, const EvaluationSets& sets, const EvaluationOptions& options,
                     std::shared_ptr<Outlet<v1::Evaluation>> outlet) {
  // The first task finds no item, so it starts the first stage.
  pool.Submit(std::make_shared<StageTask>(
      std::make_shared<Progress>(pool, std::move(outlet), sets, options)));
}

}  // namespace graphkiln
