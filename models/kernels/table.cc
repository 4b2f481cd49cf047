#include "models/kernels/table.h"

#include <algorithm>

#include "models/kernels/huge_pages.h"

namespace graphkiln::kernels {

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
