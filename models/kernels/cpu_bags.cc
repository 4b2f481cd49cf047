#include <algorithm>
#include <array>

#include "models/kernels/bags.h"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/kernels/cpu_bags.cc"
#include "hwy/foreach_target.h"  // NOLINT(misc-header-include-cycle)
// These must follow the header above.
#include "hwy/cache_control.h"
#include "models/kernels/cpu_vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace graphkiln::kernels::HWY_NAMESPACE {
namespace {

constexpr int kWidestPanel = 8;
// Rows are scattered over far more than the caches hold, so each is asked for this many items
// early.
constexpr int kItemsAhead = 12;

// Folds kVectors vectors of each row, from `column` on, into totals that stay in registers.
// They start from 0, so that a huge bag that comes in pieces gathers little rounding error.
template <int kVectors, bool kMaximum = false>
HWY_INLINE void FoldPanel(const Bags& bags, const float* const* rows, int column, Rows out,
                          auto fold) {
  const int last = bags.bounds[bags.count] - 1;
  for (int bag = 0; bag < bags.count; ++bag) {
    std::array<Vector, kVectors> totals;
    HWY_UNROLL(8)
    for (int v = 0; v < kVectors; ++v) totals[v] = All(0);
    for (int item = bags.bounds[bag]; item < bags.bounds[bag + 1]; ++item) {
      const float* ahead = rows[std::min(item + kItemsAhead, last)] + column;
      const float* row = rows[item] + column;
      HWY_UNROLL(8)
      for (int v = 0; v < kVectors; ++v) {
        if (v * kVector % kLanes == 0) hwy::Prefetch(ahead + v * kVector);
        totals[v] = fold(totals[v], row + v * kVector, item);
      }
    }
    HWY_UNROLL(8)
    for (int v = 0; v < kVectors; ++v) {
      float* to = out[bag] + column + v * kVector;
      Store(kMaximum ? hn::Max(Load(to), totals[v]) : Load(to) + totals[v], to);
    }
  }
}

// Covers the whole vectors from `column` up to `end`, and returns where they stop.
template <int kVectors, bool kMaximum = false>
HWY_INLINE int FoldPanels(const Bags& bags, const float* const* rows, int column, int end, Rows out,
                          auto fold) {
  for (; column + kVectors * kVector <= end; column += kVectors * kVector) {
    FoldPanel<kVectors, kMaximum>(bags, rows, column, out, fold);
  }
  if constexpr (kVectors > 1)
    return FoldPanels<kVectors / 2, kMaximum>(bags, rows, column, end, out, fold);
  return column;
}

void AddBags(const Bags& bags, const float* const* rows, Rows out) {
  const float* weights = bags.weights;
  const int column = FoldPanels<kWidestPanel>(
      bags, rows, 0, bags.width, out, [=](Vector total, const float* from, int item) HWY_ATTR {
        return hn::MulAdd(All(weights[item]), Load(from), total);
      });
  const int rest = bags.width - column;
  if (rest == 0) return;
  FoldPanel<1>(bags, rows, column, out, [=](Vector total, const float* from, int item) HWY_ATTR {
    return hn::MulAdd(All(weights[item]), hn::LoadN(kTag, from, rest), total);
  });
}

void MaxBags(const Bags& bags, const float* const* rows, Rows out) {
  FoldPanels<kWidestPanel, /*kMaximum=*/true>(bags, rows, 0, PadWidth(bags.width), out,
                                              [](Vector total, const float* from, int /*item*/)
                                                  HWY_ATTR { return hn::Max(total, Load(from)); });
}

void SpreadBags(const Bags& bags, ConstRows in, float* const* rows) {
  const int width = PadWidth(bags.width);
  for (int bag = 0; bag < bags.count; ++bag) {
    const float* from = in[bag];
    for (int item = bags.bounds[bag]; item < bags.bounds[bag + 1]; ++item) {
      const Vector weight = All(bags.weights[item]);
      float* row = rows[item];
      HWY_UNROLL(4)
      for (int i = 0; i < width; i += kVector) {
        Store(hn::MulAdd(weight, Load(from + i), Load(row + i)), row + i);
      }
    }
  }
}

void MaxBagsBackward(const Bags& bags, const float* const* rows, ConstRows maxima, ConstRows in,
                     float* const* gradients) {
  for (int bag = 0; bag < bags.count; ++bag) {
    for (int i = 0; i < PadWidth(bags.width); i += kVector) {
      const Vector maximum = Load(maxima[bag] + i);
      Vector unclaimed = Load(in[bag] + i);
      for (int item = bags.bounds[bag]; item < bags.bounds[bag + 1]; ++item) {
        const auto wins = Load(rows[item] + i) == maximum;
        float* gradient = gradients[item] + i;
        Store(Load(gradient) + hn::IfThenElseZero(wins, unclaimed), gradient);
        unclaimed = hn::IfThenZeroElse(wins, unclaimed);
      }
    }
  }
}

void Scale(float factor, std::span<float> values) {
  for (size_t i = 0; i < values.size(); i += kVector)
    Store(All(factor) * Load(&values[i]), &values[i]);
}

}  // namespace
}  // namespace graphkiln::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graphkiln::kernels {

HWY_EXPORT(AddBags);
void AddBags(const Bags& bags, const float* const* rows, Rows out) {
  HWY_DYNAMIC_DISPATCH(AddBags)(bags, rows, out);
}

HWY_EXPORT(SpreadBags);
void SpreadBags(const Bags& bags, ConstRows in, float* const* rows) {
  HWY_DYNAMIC_DISPATCH(SpreadBags)(bags, in, rows);
}

HWY_EXPORT(MaxBags);
void MaxBags(const Bags& bags, const float* const* rows, Rows out) {
  HWY_DYNAMIC_DISPATCH(MaxBags)(bags, rows, out);
}

HWY_EXPORT(MaxBagsBackward);
void MaxBagsBackward(const Bags& bags, const float* const* rows, ConstRows maxima, ConstRows in,
                     float* const* gradients) {
  HWY_DYNAMIC_DISPATCH(MaxBagsBackward)(bags, rows, maxima, in, gradients);
}

HWY_EXPORT(Scale);
void Scale(float factor, std::span<float> values) { HWY_DYNAMIC_DISPATCH(Scale)(factor, values); }

}  // namespace graphkiln::kernels
#endif
