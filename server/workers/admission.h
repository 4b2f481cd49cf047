#pragma once

#include <atomic>
#include <memory>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"

namespace graphkiln {

// Bounds how many requests are under way, and with that every queue behind it. Thread-safe.
class Admission {
  struct Release {
    void operator()(Admission* admission) const { --admission->admitted_; }
  };

 public:
  // One request's place, held until the ticket is destroyed.
  using Ticket = std::unique_ptr<Admission, Release>;

  // If `refusal` is an error, every request gets it.
  explicit Admission(int limit, absl::Status refusal = absl::OkStatus())
      : limit_(limit), refusal_(std::move(refusal)) {}

  int admitted() const { return admitted_; }

  // UNAVAILABLE, at once, if every place is taken.
  absl::StatusOr<Ticket> Admit() {
    if (!refusal_.ok()) return refusal_;
    for (int admitted = admitted_; admitted < limit_;) {
      if (admitted_.compare_exchange_weak(admitted, admitted + 1)) return Ticket(this);
    }
    return absl::UnavailableError(absl::StrCat("the server is at its limit of ", limit_,
                                               " requests at once; try again shortly"));
  }

 private:
  const int limit_;
  const absl::Status refusal_;
  std::atomic<int> admitted_ = 0;
};

}  // namespace graphkiln
