// The memory and the backward pass of the fused layers.
//
// Goal: write a small network once, and run it for sampling and for training with next to no
// overhead for each call. Non-goals: other devices, other types and general tensor algebra, all of
// which TorchScript has.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "models/kernels/kernels.h"
#include "models/layers/parameters.h"

namespace graphkiln {

// A view of a matrix of activations and, when training, of their gradients.
struct Value {
  int rows = 0;
  int width = 0;  // Padded for the kernels.
  kernels::Rows data;
  kernels::Rows gradient;

  Value Slice(int first_row, int row_count, int first_column, int column_count) const {
    const auto shift = [&](kernels::Rows all) {
      return all.data ? kernels::Rows{all[first_row] + first_column, all.stride} : all;
    };
    return {row_count, column_count, shift(data), shift(gradient)};
  }
  Value Rows(int first, int count) const { return Slice(first, count, 0, width); }
  Value Columns(int first, int count) const { return Slice(0, rows, first, count); }
};

// A stack of scratch memory that also records, when training, how to undo each layer. It keeps its
// memory for reuse. Not thread-safe.
class Tape {
 public:
  // A point to return to.
  struct Mark {
    size_t block = 0;
    size_t used = 0;
    size_t steps = 0;
  };

  // With `gradients`, in the layout of the network's Parameters, Unwind adds to them.
  explicit Tape(std::span<float> gradients = {}) : gradients_(gradients) {}

  bool training() const { return !gradients_.empty(); }
  kernels::Rows GradientOf(const Block& block) const { return block.In(gradients_.data()); }

  // Uninitialised. The width is padded.
  kernels::Rows NewScratch(int rows, int width);
  // The same, with gradients of zero when training.
  Value NewValue(int rows, int width);
  Value NewZeros(int rows, int width);

  // Uninitialised.
  template <typename T>
  std::span<T> NewArray(size_t size) {
    const int rows = static_cast<int>(size * sizeof(T) / (kernels::kLanes * sizeof(float))) + 1;
    return {new (NewScratch(rows, kernels::kLanes).data) T[size], size};
  }

  template <typename Backward>
  void OnUnwind(Backward backward) {
    if (training()) steps_.emplace_back(std::move(backward));
  }

  Mark mark() const { return {block_, used_, steps_.size()}; }

  // Runs backward through what was recorded since `mark`, and frees its memory.
  void Unwind(Mark mark);
  void Unwind() { Unwind(Mark()); }

 private:
  std::span<float> gradients_;
  std::vector<std::function<void()>> steps_;
  std::vector<Floats> blocks_;
  size_t block_ = 0;
  size_t used_ = 0;
};

}  // namespace graphkiln
