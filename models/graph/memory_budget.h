// Bounds on memory that many calls draw from. Whoever is about to take much memory leases it first.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"

namespace graphkiln {

// Thread-safe, and never blocks.
class MemoryBudget {
 public:
  // `flag` is the server's flag that errors tell the user to raise.
  explicit MemoryBudget(std::string flag, uint64_t limit = UINT64_MAX)
      : flag_(std::move(flag)), limit_(limit) {}

  void set_limit(uint64_t bytes) { limit_ = bytes; }
  uint64_t limit() const { return limit_; }
  uint64_t used() const { return used_; }

 private:
  friend class MemoryLease;

  const std::string flag_;
  std::atomic<uint64_t> limit_;
  std::atomic<uint64_t> used_ = 0;
};

// What all the calls in this process hold while they work. It is unlimited until a server starts.
const std::shared_ptr<MemoryBudget>& WorkingMemory();

// A share of a budget, at first of no bytes, that goes back with this object. Not thread-safe.
class MemoryLease {
 public:
  explicit MemoryLease(std::shared_ptr<MemoryBudget> budget = WorkingMemory())
      : budget_(std::move(budget)) {}
  MemoryLease(const MemoryLease&) = delete;
  MemoryLease& operator=(const MemoryLease&) = delete;
  ~MemoryLease() { Release(); }

  uint64_t bytes() const { return bytes_; }

  // RESOURCE_EXHAUSTED if that many bytes could never be had, and UNAVAILABLE if others hold too
  // many now. Either leaves the lease as it was. `what` is the subject of the error's sentence.
  absl::Status Resize(uint64_t bytes, std::string_view what);
  void Release() { budget_->used_ -= std::exchange(bytes_, 0); }

 private:
  const std::shared_ptr<MemoryBudget> budget_;
  uint64_t bytes_ = 0;
};

}  // namespace graphkiln
