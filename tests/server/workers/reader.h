#pragma once

#include <atomic>
#include <utility>
#include <vector>

#include "absl/synchronization/notification.h"
#include "server/workers/ordered_stream.h"

namespace graphkiln {

// Keeps what it is sent. A stalled one doesn't acknowledge its first message until Resume.
template <typename Item>
class Reader : public Outlet<Item> {
 public:
  explicit Reader(bool stalled = false) : stalled_(stalled) {}

  bool abandoned() const override { return abandoned_; }

  void Send(std::vector<Item> more, absl::AnyInvocable<void()> sent) override {
    items.insert(items.end(), more.begin(), more.end());
    if (sent == nullptr) {
      ended_.Notify();
    } else if (std::exchange(stalled_, false)) {
      withheld_ = std::move(sent);
      stall_.Notify();
    } else {
      sent();
    }
  }

  void Fail(absl::Status status) override {
    status_ = std::move(status);
    ended_.Notify();
  }

  void Abandon() { abandoned_ = true; }
  void AwaitStall() { stall_.WaitForNotification(); }
  void Resume() { std::exchange(withheld_, nullptr)(); }

  absl::Status AwaitEnd() {
    ended_.WaitForNotification();
    return status_;
  }

  std::vector<Item> items;

 private:
  bool stalled_;
  std::atomic<bool> abandoned_ = false;
  absl::AnyInvocable<void()> withheld_;
  absl::Notification stall_;
  absl::Notification ended_;
  absl::Status status_;
};

}  // namespace graphkiln
