#include "models/graph/memory_budget.h"

#include "absl/base/no_destructor.h"
#include "absl/strings/str_format.h"

namespace graphkiln {
namespace {

double Mebibytes(uint64_t bytes) { return static_cast<double>(bytes) / (1 << 20); }

}  // namespace

const std::shared_ptr<MemoryBudget>& WorkingMemory() {
  static const absl::NoDestructor budget(std::make_shared<MemoryBudget>("--working-memory"));
  return *budget;
}

absl::Status MemoryLease::Resize(uint64_t bytes, std::string_view what) {
  const uint64_t limit = budget_->limit();
  if (bytes > limit) {
    return absl::ResourceExhaustedError(
        absl::StrFormat("%s needs %.1f MiB of memory, and the server's %s is %.1f MiB", what,
                        Mebibytes(bytes), budget_->flag_, Mebibytes(limit)));
  }
  uint64_t used = budget_->used();
  do {
    if (bytes > bytes_ && used - bytes_ > limit - bytes) {
      return absl::UnavailableError(absl::StrFormat(
          "%s needs %.1f MiB of memory, and other calls hold %.1f of the server's %.1f; try again "
          "shortly",
          what, Mebibytes(bytes), Mebibytes(used - bytes_), Mebibytes(limit)));
    }
  } while (!budget_->used_.compare_exchange_weak(used, used - bytes_ + bytes));
  bytes_ = bytes;
  return absl::OkStatus();
}

}  // namespace graphkiln
