#include "server/workers/executor.h"

#include <utility>

namespace graphkiln {

Executor::Executor(int threads) {
  for (int i = 0; i < threads; ++i) {
    threads_.emplace_back([this] {
      while (absl::AnyInvocable<void()> work = Next()) work();
    });
  }
}

Executor::~Executor() {
  absl::MutexLock lock(mutex_);
  stopping_ = true;
  changed_.SignalAll();
}

void Executor::Post(absl::AnyInvocable<void()> work, absl::Duration delay) {
  absl::MutexLock lock(mutex_);
  due_.emplace(Clock::now() + absl::ToChronoNanoseconds(delay), std::move(work));
  changed_.Signal();
}

absl::AnyInvocable<void()> Executor::Next() {
  absl::MutexLock lock(mutex_);
  while (!stopping_) {
    const absl::Duration wait = due_.empty() ? absl::InfiniteDuration()
                                             : absl::FromChrono(due_.begin()->first - Clock::now());
    if (wait <= absl::ZeroDuration()) {
      // This thread may have been the only one that knew when the next work is due.
      if (due_.size() > 1) changed_.Signal();
      return std::move(due_.extract(due_.begin()).mapped());
    }
    changed_.WaitWithTimeout(&mutex_, wait);
  }
  return nullptr;
}

}  // namespace graphkiln
