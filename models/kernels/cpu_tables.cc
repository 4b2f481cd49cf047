#include <algorithm>
#include <array>

#include "models/kernels/tables.h"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/kernels/cpu_tables.cc"
#include "hwy/foreach_target.h"  // NOLINT(misc-header-include-cycle)
// These must follow the header above.
#include "hwy/contrib/math/math-inl.h"
#include "models/kernels/cpu_vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace graphkiln::kernels::HWY_NAMESPACE {
namespace {

HWY_INLINE float Dot(const float* a, const float* b, int width) {
  Vector sum = hn::Zero(kTag);
  for (int i = 0; i < width; i += kVector) {
    sum = hn::MulAdd(Load(a + i), Load(b + i), sum);
  }
  return hn::ReduceSum(kTag, sum);
}

void Dots(const float* row, ConstRows table, std::span<const uint32_t> picks, int width,
          float* products) {
  for (const uint32_t pick : picks) *products++ = Dot(row, table[pick], width);
}

void AddScaled(float scale, const float* row, float* sum, int width) {
  const Vector factor = All(scale);
  for (int i = 0; i < width; i += kVector) {
    Store(hn::MulAdd(factor, Load(row + i), Load(sum + i)), sum + i);
  }
}

size_t FindAbove(ConstRows scores, int rows, int width, const float* floors, uint32_t* found) {
  size_t count = 0;
  for (int column = 0; column < width; column += kVector) {
    const Vector floor = Load(floors + column);
    for (int row = 0; row < rows; ++row) {
      if (HWY_LIKELY(hn::AllFalse(kTag, Load(scores[row] + column) > floor))) continue;
      for (int i = column; i < column + kVector; ++i) {
        if (scores[row][i] > floors[i]) found[count++] = row * width + i;
      }
    }
  }
  return count;
}

// A tile of Contrast: the outputs and their changes stay in 12 registers. Its pairs are numbered
// input by input.
constexpr int kTileInputs = 32;
constexpr int kTileOutputs = 6;

// Leaves a vector for each pair in `pairs`, whose lanes add up to the pair's inner product.
template <int kInputs, int kOutputs>
HWY_INLINE void MultiplyPairs(float* const* inputs, float* const* outputs, int width,
                              float* pairs) {
  std::array<Vector, kInputs * kOutputs> sums;
  HWY_UNROLL(12)
  for (int pair = 0; pair < kInputs * kOutputs; ++pair) sums[pair] = hn::Zero(kTag);
  for (int i = 0; i < width; i += kVector) {
    HWY_UNROLL(12)
    for (int pair = 0; pair < kInputs * kOutputs; ++pair) {
      sums[pair] = hn::MulAdd(Load(inputs[pair / kOutputs] + i), Load(outputs[pair % kOutputs] + i),
                              sums[pair]);
    }
  }
  HWY_UNROLL(12)
  for (int pair = 0; pair < kInputs * kOutputs; ++pair) {
    Store(sums[pair], pairs + pair * kVector);
  }
}

// The sums of the lanes of kCount vectors, in order, for less than a ReduceSum of each would cost.
template <int kCount>
HWY_INLINE Vector AddLanes(const float* vectors) {
  if constexpr (kCount == 1) {
    return Load(vectors);
  } else {
    const Vector low = AddLanes<kCount / 2>(vectors);
    const Vector high = AddLanes<kCount / 2>(vectors + kCount / 2 * kVector);
    return hn::Add(hn::ConcatEven(kTag, high, low), hn::ConcatOdd(kTag, high, low));
  }
}

template <int kOutputs>
HWY_INLINE void MoveRows(std::span<float* const> inputs, float* const* outputs, int width,
                         const float* steps) {
  for (int i = 0; i < width; i += kVector) {
    std::array<Vector, kOutputs> before;
    std::array<Vector, kOutputs> changes;
    HWY_UNROLL(6)
    for (int o = 0; o < kOutputs; ++o) {
      before[o] = Load(outputs[o] + i);
      changes[o] = hn::Zero(kTag);
    }
    const float* step = steps;
    for (float* const input : inputs) {
      const Vector old = Load(input + i);
      Vector moved = old;
      HWY_UNROLL(6)
      for (int o = 0; o < kOutputs; ++o) {
        const Vector factor = All(*step++);
        moved = hn::MulAdd(factor, before[o], moved);
        changes[o] = hn::MulAdd(factor, old, changes[o]);
      }
      Store(moved, input + i);
    }
    HWY_UNROLL(6)
    for (int o = 0; o < kOutputs; ++o) {
      Store(hn::Add(Load(outputs[o] + i), changes[o]), outputs[o] + i);
    }
  }
}

// The first output's target is `label`, and the others' is 0.
template <int kOutputs>
void ContrastTile(std::span<float* const> inputs, std::span<float* const> outputs, float label,
                  int width, float rate) {
  if constexpr (kOutputs > 1) {
    if (outputs.size() < kOutputs) {
      return ContrastTile<kOutputs - 1>(inputs, outputs, label, width, rate);
    }
  }
  HWY_ALIGN std::array<float, (kTileInputs * kOutputs + kVector) * kVector> pairs;
  HWY_ALIGN std::array<float, kTileInputs * kOutputs + kVector> steps;
  const int count = static_cast<int>(inputs.size());
  int input = 0;
  for (; input + 2 <= count; input += 2) {
    MultiplyPairs<2, kOutputs>(&inputs[input], outputs.data(), width,
                               &pairs[input * kOutputs * kVector]);
  }
  if (input < count) {
    MultiplyPairs<1, kOutputs>(&inputs[input], outputs.data(), width,
                               &pairs[input * kOutputs * kVector]);
  }
  for (int pair = count * kOutputs; pair % kVector != 0; ++pair) {
    Store(hn::Zero(kTag), &pairs[pair * kVector]);
  }
  const Vector limit = All(20);  // Keeps clear of overflow and of subnormal numbers.
  for (int pair = 0; pair < count * kOutputs; pair += kVector) {
    const Vector logit =
        hn::Clamp(AddLanes<kVector>(&pairs[pair * kVector]), hn::Neg(limit), limit);
    const Vector odds = hn::Add(All(1), hn::Exp(kTag, hn::Neg(logit)));
    Store(hn::Div(All(-rate), odds), &steps[pair]);
  }
  for (input = 0; input < count; ++input) steps[input * kOutputs] += label * rate;
  MoveRows<kOutputs>(inputs, outputs.data(), width, steps.data());
}

void Contrast(std::span<float* const> inputs, std::span<float* const> outputs, int width,
              float rate) {
  for (size_t i = 0; i < inputs.size(); i += kTileInputs) {
    const auto tile = inputs.subspan(i, std::min<size_t>(kTileInputs, inputs.size() - i));
    for (size_t o = 0; o < outputs.size(); o += kTileOutputs) {
      ContrastTile<kTileOutputs>(tile, outputs.subspan(o), o == 0 ? 1 : 0, width, rate);
    }
  }
}

}  // namespace
}  // namespace graphkiln::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graphkiln::kernels {

HWY_EXPORT(Dot);
float Dot(const float* a, const float* b, int width) {
  return HWY_DYNAMIC_DISPATCH(Dot)(a, b, width);
}

HWY_EXPORT(Dots);
void Dots(const float* row, ConstRows table, std::span<const uint32_t> picks, int width,
          float* products) {
  HWY_DYNAMIC_DISPATCH(Dots)(row, table, picks, width, products);
}

HWY_EXPORT(AddScaled);
void AddScaled(float scale, const float* row, float* sum, int width) {
  HWY_DYNAMIC_DISPATCH(AddScaled)(scale, row, sum, width);
}

HWY_EXPORT(FindAbove);
size_t FindAbove(ConstRows scores, int rows, int width, const float* floors, uint32_t* found) {
  return HWY_DYNAMIC_DISPATCH(FindAbove)(scores, rows, width, floors, found);
}

HWY_EXPORT(Contrast);
void Contrast(std::span<float* const> inputs, std::span<float* const> outputs, int width,
              float rate) {
  HWY_DYNAMIC_DISPATCH(Contrast)(inputs, outputs, width, rate);
}

}  // namespace graphkiln::kernels
#endif
