#pragma once

#include <chrono>
#include <map>
#include <thread>
#include <vector>

#include "absl/functional/any_invocable.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"

namespace graphkiln {

// A few threads for work that blocks, which neither gRPC's threads nor the pool's may do.
// Thread-safe.
class Executor {
 public:
  explicit Executor(int threads);
  // Waits for the work that has begun, and drops the rest.
  ~Executor();

  void Post(absl::AnyInvocable<void()> work, absl::Duration delay = absl::ZeroDuration());

 private:
  using Clock = std::chrono::steady_clock;

  // Null once stopping.
  absl::AnyInvocable<void()> Next();

  absl::Mutex mutex_;
  absl::CondVar changed_;
  std::multimap<Clock::time_point, absl::AnyInvocable<void()>> due_ ABSL_GUARDED_BY(mutex_);
  bool stopping_ ABSL_GUARDED_BY(mutex_) = false;
  std::vector<std::jthread> threads_;
};

}  // namespace graphkiln
