#include "models/kernels/table.h"

#include <sys/mman.h>

#include <algorithm>
#include <memory>

namespace graphkiln::kernels {
namespace {

// With small pages, nearly every row that is picked at random would miss the TLB.
void PreferHugePages(void* start, size_t bytes) {
  constexpr size_t kHugePage = size_t{2} << 20;
  if (std::align(kHugePage, kHugePage, start, bytes) != nullptr) {
    madvise(start, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
  }
}

}  // namespace

Table::Table(size_t rows, int columns)
    : rows_(rows),
      width_(PadWidth(columns)),
      values_(static_cast<float*>(::operator new(rows * width_ * sizeof(float), kAlignment))) {
  PreferHugePages(values_.get(), values().size_bytes());
  std::ranges::fill(values(), 0);
}

Table Table::Clone() const {
  Table copy(size(), width_);
  std::ranges::copy(values(), copy.values().begin());
  return copy;
}

}  // namespace graphkiln::kernels
