// Lets several tasks make the items of one request in any order, and delivers them in order.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "absl/functional/any_invocable.h"
#include "absl/status/status.h"
#include "absl/synchronization/mutex.h"
#include "server/workers/pool.h"

namespace graphkiln {

// Where a request's items go. Apart from `abandoned`, calls come one at a time and must not block.
// The last call is either a Send with no `sent` or a Fail.
template <typename Item>
class Outlet {
 public:
  virtual ~Outlet() = default;

  // Whether nobody wants the rest. Asked from any thread at every step, so it must be cheap.
  virtual bool abandoned() const = 0;

  // Takes the next items. Nothing more comes until `sent` is called, from any thread or from within
  // this call. With the last items, `sent` is null.
  virtual void Send(std::vector<Item> items, absl::AnyInvocable<void()> sent) = 0;

  virtual void Fail(absl::Status status) = 0;
};

// No index is handed out while this many items are claimed but not yet given to the outlet, or
// while finished items of this many bytes are not yet sent.
inline constexpr size_t kWindowItems = 8192;
inline constexpr size_t kWindowBytes = size_t{4} << 20;

// Thread-safe. `Item` is a Protobuf message.
template <typename Item>
class OrderedStream : public std::enable_shared_from_this<OrderedStream<Item>> {
 public:
  // `count` is at least 1.
  OrderedStream(Pool& pool, uint64_t count, std::shared_ptr<Outlet<Item>> outlet)
      : pool_(pool), count_(count), outlet_(std::move(outlet)) {}

  // False once the stream has failed or been abandoned, and its tasks should leave.
  bool KeepGoing() {
    if (!failed_ && outlet_->abandoned()) Fail(absl::CancelledError("the call was cancelled"));
    return !failed_;
  }

  // The next item to make. Nothing if the window is full or all are claimed.
  std::optional<uint64_t> Claim() {
    absl::MutexLock lock(mutex_);
    if (AllClaimed() || Full()) return std::nullopt;
    window_.emplace_back();
    return first_ + window_.size() - 1;
  }

  void Deliver(uint64_t index, Item item) {
    const size_t bytes = item.ByteSizeLong();
    {
      absl::MutexLock lock(mutex_);
      window_[index - first_] = {.item = std::move(item), .bytes = bytes, .done = true};
      held_bytes_ += bytes;
      if (++delivered_ < count_) return;
    }
    Flush();
  }

  // Takes a task that is leaving the pool because it has nothing in hand and can claim nothing. It
  // is submitted again when there is room, if anything is left to claim.
  void Park(std::shared_ptr<Task> task) {
    {
      absl::MutexLock lock(mutex_);
      parked_.push_back(std::move(task));
    }
    Flush();
  }

  // The first error is the one that the outlet gets.
  void Fail(const absl::Status& status) {
    {
      absl::MutexLock lock(mutex_);
      error_.Update(status);
      failed_ = true;
    }
    Flush();
  }

  // Does whatever has become possible: wakes parked tasks, sends items or reports the error.
  void Flush() {
    std::vector<std::shared_ptr<Task>> released;  // Any that aren't woken are freed unlocked.
    absl::ReleasableMutexLock lock(mutex_);
    const bool work_left = !failed_ && !AllClaimed();
    if (!work_left || !Full()) released.swap(parked_);
    if (work_left) {
      for (std::shared_ptr<Task>& task : released) pool_.Submit(std::move(task));
    }
    if (outlet_busy_ || !(failed_ || ShouldSend())) return;

    outlet_busy_ = true;
    if (failed_) {
      absl::Status error = error_;
      lock.Release();
      outlet_->Fail(std::move(error));
      return;
    }
    std::vector<Item> items;
    size_t bytes = 0;
    for (; !window_.empty() && window_.front().done; window_.pop_front(), ++first_) {
      items.push_back(std::move(window_.front().item));
      bytes += window_.front().bytes;
    }
    next_send_ = Clock::now() + kSendInterval;
    absl::AnyInvocable<void()> sent;
    if (first_ < count_) sent = [self = this->shared_from_this(), bytes] { self->OnSent(bytes); };
    lock.Release();
    outlet_->Send(std::move(items), std::move(sent));
  }

 private:
  using Clock = std::chrono::steady_clock;

  // A message costs far more than a small item, so items are gathered for a couple of slices.
  static constexpr std::chrono::milliseconds kSendInterval{4};

  struct Slot {
    Item item;
    size_t bytes = 0;
    bool done = false;
  };

  bool AllClaimed() const ABSL_SHARED_LOCKS_REQUIRED(mutex_) {
    return first_ + window_.size() == count_;
  }

  bool Full() const ABSL_SHARED_LOCKS_REQUIRED(mutex_) {
    return window_.size() >= kWindowItems || held_bytes_ >= kWindowBytes;
  }

  bool ShouldSend() const ABSL_SHARED_LOCKS_REQUIRED(mutex_) {
    return !window_.empty() && window_.front().done &&
           (delivered_ == count_ || Full() || Clock::now() >= next_send_);
  }

  void OnSent(size_t bytes) {
    {
      absl::MutexLock lock(mutex_);
      held_bytes_ -= bytes;
      outlet_busy_ = false;
    }
    KeepGoing();  // If every task is parked, nobody else is looking.
    Flush();
  }

  Pool& pool_;
  const uint64_t count_;
  const std::shared_ptr<Outlet<Item>> outlet_;
  std::atomic<bool> failed_ = false;

  absl::Mutex mutex_;
  // The items from `first_` up to the last one claimed.
  std::deque<Slot> window_ ABSL_GUARDED_BY(mutex_);
  uint64_t first_ ABSL_GUARDED_BY(mutex_) = 0;
  uint64_t delivered_ ABSL_GUARDED_BY(mutex_) = 0;
  size_t held_bytes_ ABSL_GUARDED_BY(mutex_) = 0;
  // It stays set after the outlet's last call.
  bool outlet_busy_ ABSL_GUARDED_BY(mutex_) = false;
  Clock::time_point next_send_ ABSL_GUARDED_BY(mutex_) = Clock::now() + kSendInterval;
  absl::Status error_ ABSL_GUARDED_BY(mutex_);
  std::vector<std::shared_ptr<Task>> parked_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace graphkiln
