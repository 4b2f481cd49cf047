#include "models/kernels/kernels.h"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/kernels/cpu_cells.cc"
#include "hwy/foreach_target.h"  // NOLINT(misc-header-include-cycle)
// This must follow the header above.
#include "hwy/contrib/math/math-inl.h"
#include "models/kernels/cpu_vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace graphkiln::kernels::HWY_NAMESPACE {
namespace {

HWY_INLINE Vector Sigmoid(Vector x) {
  return All(1) / (All(1) + hn::Exp(kTag, hn::Clamp(hn::Neg(x), All(-30), All(30))));
}

HWY_INLINE Vector Tanh(Vector x) { return hn::MulSub(All(2), Sigmoid(x + x), All(1)); }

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

void LstmCell(const LstmStep& step) {
  const auto [width, gates, old_state, state] = step;
  for (int i = 0; i < width; i += kVector) {
    const Vector input = Sigmoid(Load(gates + i));
    const Vector forget = Sigmoid(Load(gates + width + i));
    const Vector candidate = Tanh(Load(gates + 2 * width + i));
    const Vector output = Sigmoid(Load(gates + 3 * width + i));
    const Vector cell = hn::MulAdd(forget, Load(old_state + width + i), input * candidate);
    Store(input, gates + i);
    Store(forget, gates + width + i);
    Store(candidate, gates + 2 * width + i);
    Store(output, gates + 3 * width + i);
    Store(output * Tanh(cell), state + i);
    Store(cell, state + width + i);
  }
}

void LstmCellBackward(const LstmStep& step, float* state_gradient) {
  const auto [width, gates, old_state, state] = step;
  for (int i = 0; i < width; i += kVector) {
    const Vector input = Load(gates + i);
    const Vector forget = Load(gates + width + i);
    const Vector candidate = Load(gates + 2 * width + i);
    const Vector output = Load(gates + 3 * width + i);
    const Vector squashed = Tanh(Load(state + width + i));
    const Vector d_output = Load(state_gradient + i) * output;
    const Vector d_cell = hn::MulAdd(d_output, hn::NegMulAdd(squashed, squashed, All(1)),
                                     Load(state_gradient + width + i));
    Store(d_cell * candidate * input * (All(1) - input), gates + i);
    Store(d_cell * Load(old_state + width + i) * forget * (All(1) - forget), gates + width + i);
    Store(d_cell * input * hn::NegMulAdd(candidate, candidate, All(1)), gates + 2 * width + i);
    Store(d_output * squashed * (All(1) - output), gates + 3 * width + i);
    Store(All(0), state_gradient + i);
    Store(d_cell * forget, state_gradient + width + i);
  }
}

}  // namespace
}  // namespace graphkiln::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graphkiln::kernels {

HWY_EXPORT(GruCell);
void GruCell(const GruGates& gates, float* state, float* output) {
  HWY_DYNAMIC_DISPATCH(GruCell)(gates, state, output);
}

HWY_EXPORT(GruCellBackward);
void GruCellBackward(const GruGates& gates, const float* old_state, const float* output_gradient,
                     float* state_gradient) {
  HWY_DYNAMIC_DISPATCH(GruCellBackward)(gates, old_state, output_gradient, state_gradient);
}

HWY_EXPORT(LstmCell);
void LstmCell(const LstmStep& step) { HWY_DYNAMIC_DISPATCH(LstmCell)(step); }

HWY_EXPORT(LstmCellBackward);
void LstmCellBackward(const LstmStep& step, float* state_gradient) {
  HWY_DYNAMIC_DISPATCH(LstmCellBackward)(step, state_gradient);
}

}  // namespace graphkiln::kernels
#endif
