#include "models/layers/tape.h"

#include <algorithm>

namespace graphkiln {

kernels::Rows Tape::NewScratch(int rows, int width) {
  const int stride = kernels::PadWidth(width);
  const size_t size = static_cast<size_t>(rows) * stride;
  while (block_ < blocks_.size() && used_ + size > blocks_[block_].size()) {
    ++block_;
    used_ = 0;
  }
  if (block_ == blocks_.size()) {
    // With room to spare, so that slowly rising sizes don't each leave a block behind.
    constexpr size_t kSmallestBlock = size_t{1} << 17;
    blocks_.emplace_back(std::max(kSmallestBlock, size + size / 2));
  }
  float* data = blocks_[block_].data() + used_;
  used_ += size;
  return {data, stride};
}

Value Tape::NewValue(int rows, int width) {
  Value value{rows, kernels::PadWidth(width), NewScratch(rows, width), {}};
  if (training()) {
    value.gradient = NewScratch(rows, width);
    std::fill(value.gradient[0], value.gradient[rows], 0.0F);
  }
  return value;
}

Value Tape::NewZeros(int rows, int width) {
  const Value value = NewValue(rows, width);
  std::fill(value.data[0], value.data[rows], 0.0F);
  return value;
}

void Tape::Unwind(Mark mark) {
  while (steps_.size() > mark.steps) {
    steps_.back()();
    steps_.pop_back();
  }
  block_ = mark.block;
  used_ = mark.used;
}

}  // namespace graphkiln
