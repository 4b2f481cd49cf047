#include <array>

#include "models/kernels/kernels.h"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/kernels/cpu_lookup.cc"
#include "hwy/foreach_target.h"  // NOLINT(misc-header-include-cycle)
#include "models/kernels/cpu_vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace graphkiln::kernels::HWY_NAMESPACE {
namespace {

// Some consecutive columns of a row, held in registers.
template <int kVectors>
struct Segment {
  std::array<hn::Vec<decltype(kTag)>, kVectors> parts;

  HWY_INLINE void Load(const float* from) {
    HWY_UNROLL(4)
    for (int v = 0; v < kVectors; ++v) {
      parts[v] = from ? hn::LoadU(kTag, from + v * kVector) : hn::Zero(kTag);
    }
  }
  HWY_INLINE void Add(const float* from) {
    HWY_UNROLL(4)
    for (int v = 0; v < kVectors; ++v) {
      parts[v] = hn::Add(parts[v], hn::LoadU(kTag, from + v * kVector));
    }
  }
  HWY_INLINE void Store(float* to, bool relu) const {
    HWY_UNROLL(4)
    for (int v = 0; v < kVectors; ++v) {
      hn::StoreU(relu ? hn::ZeroIfNegative(parts[v]) : parts[v], kTag, to + v * kVector);
    }
  }
  HWY_INLINE void AddTo(float* to) const {
    Segment sum = *this;
    sum.Add(to);
    sum.Store(to, /*relu=*/false);
  }
};

template <int kVectors>
HWY_INLINE void SumColumns(Lookup lookup, ConstRows table, const float* base, bool relu, Rows out,
                           int column) {
  for (; column + kVectors * kVector <= lookup.width; column += kVectors * kVector) {
    const Token* token = lookup.tokens;
    for (int group = 0; group < lookup.groups; ++group) {
      Segment<kVectors> sum;
      sum.Load(base ? base + column : nullptr);
      for (int i = 0; i < lookup.group_size; ++i) sum.Add(table[*token++] + column);
      sum.Store(out[group] + column, relu);
    }
  }
  if constexpr (kVectors > 1) SumColumns<kVectors / 2>(lookup, table, base, relu, out, column);
}

template <int kVectors>
HWY_INLINE void SpreadColumns(Lookup lookup, ConstRows in, Rows table, float* base, int column) {
  for (; column + kVectors * kVector <= lookup.width; column += kVectors * kVector) {
    const Token* token = lookup.tokens;
    for (int group = 0; group < lookup.groups; ++group) {
      Segment<kVectors> segment;
      segment.Load(in[group] + column);
      if (base) segment.AddTo(base + column);
      for (int i = 0; i < lookup.group_size; ++i) segment.AddTo(table[*token++] + column);
    }
  }
  if constexpr (kVectors > 1) SpreadColumns<kVectors / 2>(lookup, in, table, base, column);
}

void SumRows(const Lookup& lookup, ConstRows table, const float* base, Activation activation,
             Rows out) {
  SumColumns<4>(lookup, table, base, activation == Activation::kRelu, out, 0);
}

void SpreadRows(const Lookup& lookup, ConstRows in, Rows table, float* base) {
  SpreadColumns<4>(lookup, in, table, base, 0);
}

}  // namespace
}  // namespace graphkiln::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graphkiln::kernels {

HWY_EXPORT(SumRows);
void SumRows(const Lookup& lookup, ConstRows table, const float* base, Activation activation,
             Rows out) {
  HWY_DYNAMIC_DISPATCH(SumRows)(lookup, table, base, activation, out);
}

HWY_EXPORT(SpreadRows);
void SpreadRows(const Lookup& lookup, ConstRows in, Rows table, float* base) {
  HWY_DYNAMIC_DISPATCH(SpreadRows)(lookup, in, table, base);
}

}  // namespace graphkiln::kernels
#endif
