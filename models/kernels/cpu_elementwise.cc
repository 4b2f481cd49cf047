#include "models/kernels/kernels.h"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/kernels/cpu_elementwise.cc"
#include "hwy/foreach_target.h"  // NOLINT(misc-header-include-cycle)
// This must follow the header above.
#include "hwy/contrib/math/math-inl.h"
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace graphkiln::kernels::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<float, kLanes> kTag;
constexpr int kVector = hn::MaxLanes(kTag);
using Vector = hn::Vec<decltype(kTag)>;

HWY_INLINE Vector All(float value) { return hn::Set(kTag, value); }
HWY_INLINE Vector Load(const float* from) { return hn::LoadU(kTag, from); }
HWY_INLINE void Store(Vector value, float* to) { hn::StoreU(value, kTag, to); }

HWY_INLINE Vector Sigmoid(Vector x) {
  return All(1) / (All(1) + hn::Exp(kTag, hn::Clamp(hn::Neg(x), All(-30), All(30))));
}

HWY_INLINE Vector Tanh(Vector x) { return hn::MulSub(All(2), Sigmoid(x + x), All(1)); }

void ReluBackward(const float* output, float* gradient, size_t size) {
  for (size_t i = 0; i < size; i += kVector) {
    Store(hn::IfThenElseZero(Load(output + i) > All(0), Load(gradient + i)), gradient + i);
  }
}

void GruCell(const GruGates& gates, float* state, float* output) {
  const auto [width, input, hidden] = gates;
  for (int i = 0; i < 2 * width; i += kVector) {
    Store(Sigmoid(Load(input + i) + Load(hidden + i)), input + i);
  }
  for (int r = 0, z = width, n = 2 * width; r < width; r += kVector, z += kVector, n += kVector) {
    const Vector candidate = Tanh(hn::MulAdd(Load(input + r), Load(hidden + n), Load(input + n)));
    const Vector next = hn::MulAdd(Load(input + z), Load(state + r) - candidate, candidate);
    Store(candidate, input + n);
    Store(next, state + r);
    Store(next, output + r);
  }
}

void GruCellBackward(const GruGates& gates, const float* old_state, const float* output_gradient,
                     float* state_gradient) {
  const auto [width, input, hidden] = gates;
  for (int r = 0, z = width, n = 2 * width; r < width; r += kVector, z += kVector, n += kVector) {
    const Vector reset = Load(input + r);
    const Vector update = Load(input + z);
    const Vector candidate = Load(input + n);
    const Vector d_state = Load(state_gradient + r) + Load(output_gradient + r);
    const Vector d_new = d_state * (All(1) - update);
    const Vector d_candidate = d_new * hn::NegMulAdd(candidate, candidate, All(1));
    const Vector d_update = d_new * update * (Load(old_state + r) - candidate);
    const Vector d_reset = d_candidate * Load(hidden + n) * reset * (All(1) - reset);
    Store(d_reset, input + r);
    Store(d_reset, hidden + r);
    Store(d_update, input + z);
    Store(d_update, hidden + z);
    Store(d_candidate, input + n);
    Store(d_candidate * reset, hidden + n);
    Store(d_state * update, state_gradient + r);
  }
}

void Add(std::span<const float> values, std::span<float> sums) {
  for (size_t i = 0; i < values.size(); i += kVector) {
    Store(Load(&values[i]) + Load(&sums[i]), &sums[i]);
  }
}

double SumOfSquares(std::span<const float> values) {
  Vector sum = All(0);
  for (size_t i = 0; i < values.size(); i += kVector) {
    sum = hn::MulAdd(Load(&values[i]), Load(&values[i]), sum);
  }
  return hn::ReduceSum(kTag, sum);
}

// The moments of an unused embedding decay for ever, and subnormal numbers are slow.
HWY_INLINE Vector FlushTiny(Vector x) { return hn::IfThenZeroElse(hn::Abs(x) < All(1e-30F), x); }

HWY_INLINE Vector Toward(Vector from, Vector to, float rate) {
  return FlushTiny(hn::MulAdd(All(rate), to - from, from));
}

void Adam(const AdamStep& step) {
  constexpr float kEpsilon = 1e-8F;
  const AdamStep s = step;  // A copy, which the stores below can't alias.
  for (size_t i = 0; i < s.gradient.size(); i += kVector) {
    const Vector gradient = Load(&s.gradient[i]) * All(s.gradient_scale);
    const Vector mean = Toward(Load(s.mean + i), gradient, 1 - s.beta1);
    const Vector variance = Toward(Load(s.variance + i), gradient * gradient, 1 - s.beta2);
    const Vector change = All(s.rate) * mean / (hn::Sqrt(variance) + All(kEpsilon));
    const Vector weight = FlushTiny(hn::MulSub(Load(s.weights + i), All(s.shrink), change));
    Store(mean, s.mean + i);
    Store(variance, s.variance + i);
    Store(weight, s.weights + i);
    Store(Toward(Load(s.average + i), weight, s.average_rate), s.average + i);
  }
}

}  // namespace
}  // namespace graphkiln::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graphkiln::kernels {

HWY_EXPORT(ReluBackward);
void ReluBackward(const float* output, float* gradient, size_t size) {
  HWY_DYNAMIC_DISPATCH(ReluBackward)(output, gradient, size);
}

HWY_EXPORT(GruCell);
void GruCell(const GruGates& gates, float* state, float* output) {
  HWY_DYNAMIC_DISPATCH(GruCell)(gates, state, output);
}

HWY_EXPORT(GruCellBackward);
void GruCellBackward(const GruGates& gates, const float* old_state, const float* output_gradient,
                     float* state_gradient) {
  HWY_DYNAMIC_DISPATCH(GruCellBackward)(gates, old_state, output_gradient, state_gradient);
}

HWY_EXPORT(Add);
void Add(std::span<const float> values, std::span<float> sums) {
  HWY_DYNAMIC_DISPATCH(Add)(values, sums);
}

HWY_EXPORT(SumOfSquares);
double SumOfSquares(std::span<const float> values) {
  return HWY_DYNAMIC_DISPATCH(SumOfSquares)(values);
}

HWY_EXPORT(Adam);
void Adam(const AdamStep& step) { HWY_DYNAMIC_DISPATCH(Adam)(step); }

}  // namespace graphkiln::kernels
#endif
