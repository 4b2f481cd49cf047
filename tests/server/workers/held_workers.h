#pragma once

#include <latch>
#include <memory>

#include "server/workers/pool.h"

namespace graphkiln {

// Keeps every worker of a pool busy for as long as it lives, so that a test can line up tasks.
class HeldWorkers {
 public:
  explicit HeldWorkers(Pool& pool) : latches_(std::make_shared<Latches>(pool.workers())) {
    for (int i = 0; i < pool.workers(); ++i) pool.Submit(std::make_shared<Hold>(latches_));
    latches_->held.wait();
  }
  ~HeldWorkers() { latches_->released.count_down(); }

 private:
  struct Latches {
    explicit Latches(int workers) : held(workers) {}

    std::latch held;
    std::latch released{1};
  };

  struct Hold : Task {
    explicit Hold(std::shared_ptr<Latches> latches) : latches(std::move(latches)) {}

    bool Prepare() override {
      latches->held.count_down();
      latches->released.wait();
      return false;
    }
    void Step(std::span<const std::shared_ptr<Task>> /*batch*/) override {}

    std::shared_ptr<Latches> latches;
  };

  std::shared_ptr<Latches> latches_;
};

}  // namespace graphkiln
