// The threads that do all the computing in serving. They know nothing of models.
#pragma once

#include <chrono>
#include <deque>
#include <memory>
#include <span>
#include <thread>
#include <vector>

#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "server/metrics.h"

namespace graphkiln {

// Work that comes in short steps. One worker at a time calls it, and it must not block.
class Task : public std::enable_shared_from_this<Task> {
 public:
  // Tasks with one key, which must be of one type, take their steps together while their sizes add
  // up to no more than the capacity. The default is to run alone.
  struct Batching {
    const void* key = nullptr;
    int size = 1;
    int capacity = 1;
  };

  Task() = default;
  explicit Task(Batching batching) : batching_(batching) {}
  virtual ~Task() = default;

  // Called before the first step of a slice and after every step: hands on what is finished, and
  // takes on more. On false the task leaves the pool, and may be submitted again, even at once.
  virtual bool Prepare() = 0;

  // Moves every task of the batch on by much less than a slice. Called on the first of them.
  virtual void Step(std::span<const std::shared_ptr<Task>> batch) = 0;

  // Called when the slice is over, if the task is staying.
  virtual void EndSlice() {}

 private:
  friend class Pool;

  const Batching batching_;
  bool has_run_ = false;
  std::chrono::steady_clock::time_point submitted_;
};

// Gives tasks a slice each in turn. A new task gets its first slice ahead of those that have had
// one, so short work doesn't wait behind long work. Thread-safe.
class Pool {
 public:
  // After this many slices in a row for new tasks, an older one has its turn.
  static constexpr int kMaxNewInARow = 4;

  // A slice always has at least one step.
  Pool(int workers, Metrics& metrics, absl::Duration slice = absl::Milliseconds(2));
  // Waits for the slices that have begun, and drops all tasks.
  ~Pool();

  int workers() const { return static_cast<int>(threads_.size()); }

  void Submit(std::shared_ptr<Task> task);

 private:
  using Clock = std::chrono::steady_clock;
  using Batch = std::vector<std::shared_ptr<Task>>;
  using Queue = std::deque<std::shared_ptr<Task>>;

  // Queues the tasks that are staying, and waits for the next batch. False once stopping.
  bool Exchange(Batch& batch);
  void TakeBatch(Batch& batch) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void RunSlice(Batch& batch);

  Metrics& metrics_;
  const Clock::duration slice_;

  absl::Mutex mutex_;
  absl::CondVar work_;
  Queue new_ ABSL_GUARDED_BY(mutex_);
  Queue cycling_ ABSL_GUARDED_BY(mutex_);
  int new_in_a_row_ ABSL_GUARDED_BY(mutex_) = 0;
  int idle_workers_ ABSL_GUARDED_BY(mutex_) = 0;
  bool stopping_ ABSL_GUARDED_BY(mutex_) = false;
  std::vector<std::jthread> threads_;
};

}  // namespace graphkiln
