// Shorthand for the kernels that Highway compiles once for each instruction set. This guard, unlike
// `#pragma once`, lets it in again for each.
#if defined(GRAPHKILN_CPU_VECTOR_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef GRAPHKILN_CPU_VECTOR_INL_H_
#undef GRAPHKILN_CPU_VECTOR_INL_H_
#else
#define GRAPHKILN_CPU_VECTOR_INL_H_
#endif

#include "hwy/highway.h"
#include "models/kernels/kernels.h"

HWY_BEFORE_NAMESPACE();
namespace graphkiln::kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
inline constexpr hn::CappedTag<float, kLanes> kTag;
inline constexpr int kVector = hn::MaxLanes(kTag);
using Vector = hn::Vec<decltype(kTag)>;

HWY_INLINE Vector All(float value) { return hn::Set(kTag, value); }
HWY_INLINE Vector Load(const float* from) { return hn::LoadU(kTag, from); }
HWY_INLINE void Store(Vector value, float* to) { hn::StoreU(value, kTag, to); }

}  // namespace graphkiln::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
