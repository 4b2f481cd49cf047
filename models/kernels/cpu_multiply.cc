#include <array>

#include "models/kernels/kernels.h"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/kernels/cpu_multiply.cc"
#include "hwy/foreach_target.h"  // NOLINT(misc-header-include-cycle)
#include "models/kernels/cpu_vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace graphkiln::kernels::HWY_NAMESPACE {
namespace {

// The sums of a tile live in registers, of which there are 32 with AVX-512 and NEON, or else 16.
constexpr int kWidestTile = kVector == 16 || HWY_ARCH_ARM_A64 ? 4 : 2;

template <int kRows, int kVectors>
HWY_INLINE void MultiplyTile(const Product& p, int row, int column) {
  std::array<std::array<Vector, kVectors>, kRows> sums;
  HWY_UNROLL(8)
  for (int r = 0; r < kRows; ++r) {
    HWY_UNROLL(4)
    for (int v = 0; v < kVectors; ++v) {
      sums[r][v] = hn::LoadU(kTag, p.base[row + r] + column + v * kVector);
    }
  }
  const float* a = p.a[row];
  const float* b = p.b.data + column;
  for (int k = 0; k < p.depth; ++k, a += p.a_step, b += p.b.stride) {
    HWY_UNROLL(8)
    for (int r = 0; r < kRows; ++r) {
      const Vector factor = hn::Set(kTag, a[r * p.a.stride]);
      HWY_UNROLL(4)
      for (int v = 0; v < kVectors; ++v) {
        sums[r][v] = hn::MulAdd(factor, hn::LoadU(kTag, b + v * kVector), sums[r][v]);
      }
    }
  }
  const bool relu = p.activation == Activation::kRelu;
  const Rows out = p.out;
  HWY_UNROLL(8)
  for (int r = 0; r < kRows; ++r) {
    HWY_UNROLL(4)
    for (int v = 0; v < kVectors; ++v) {
      hn::StoreU(relu ? hn::ZeroIfNegative(sums[r][v]) : sums[r][v], kTag,
                 out[row + r] + column + v * kVector);
    }
  }
}

// Covers a panel of columns from `row` down, with tiles of kRows rows and then shorter ones.
template <int kRows, int kVectors>
HWY_INLINE void MultiplyPanel(const Product& p, int row, int column) {
  for (; row + kRows <= p.rows; row += kRows) MultiplyTile<kRows, kVectors>(p, row, column);
  if constexpr (kRows > 1) MultiplyPanel<kRows / 2, kVectors>(p, row, column);
}

// Covers the columns from `column` on, with panels of kVectors vectors and then narrower ones.
template <int kVectors>
HWY_INLINE void MultiplyPanels(const Product& p, int column) {
  constexpr int kRows = kVectors * 2 > kWidestTile ? 4 : 8;
  for (; column + kVectors * kVector <= p.width; column += kVectors * kVector) {
    MultiplyPanel<kRows, kVectors>(p, 0, column);
  }
  if constexpr (kVectors > 1) MultiplyPanels<kVectors - 1>(p, column);
}

void Multiply(const Product& product) { MultiplyPanels<kWidestTile>(product, 0); }

}  // namespace
}  // namespace graphkiln::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graphkiln::kernels {

HWY_EXPORT(Multiply);
void Multiply(const Product& product) { HWY_DYNAMIC_DISPATCH(Multiply)(product); }

}  // namespace graphkiln::kernels
#endif
