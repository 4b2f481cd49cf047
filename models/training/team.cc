#include "models/training/team.h"

#include <algorithm>
#include <atomic>
#include <utility>

namespace graphkiln {

Team::Team(int size) : failures_(size), barrier_(size) {
  for (int member = 1; member < size; ++member) {
    helpers_.emplace_back([this, member] {
      for (barrier_.arrive_and_wait(); work_; barrier_.arrive_and_wait()) DoShare(member);
    });
  }
}

Team::~Team() {
  work_ = nullptr;
  barrier_.arrive_and_wait();
}

void Team::Run(std::function<void(int)> work) {
  work_ = std::move(work);
  barrier_.arrive_and_wait();
  DoShare(0);
  for (std::exception_ptr& failure : failures_) {
    if (failure) std::rethrow_exception(std::exchange(failure, nullptr));
  }
}

void Team::Share(size_t count, size_t grain, const std::function<void(int, size_t, size_t)>& work) {
  std::atomic<size_t> next = 0;
  Run([&](int member) {
    for (size_t begin = next.fetch_add(grain); begin < count; begin = next.fetch_add(grain)) {
      work(member, begin, std::min(count, begin + grain));
    }
  });
}

void Team::DoShare(int member) {
  try {
    work_(member);
  } catch (...) {
    failures_[member] = std::current_exception();
  }
  barrier_.arrive_and_wait();
}

}  // namespace graphkiln
