#include "models/layers/elementwise.h"

namespace graphkiln {
namespace {

size_t SizeOf(const Value& value) { return static_cast<size_t>(value.rows) * value.width; }

}  // namespace

void AddTo(Tape& tape, const Value& addend, const Value& sum) {
  const size_t size = SizeOf(sum);
  kernels::Add({addend.data[0], size}, {sum.data[0], size});
  tape.OnUnwind([=] { kernels::Add({sum.gradient[0], size}, {addend.gradient[0], size}); });
}

void Relu(Tape& tape, const Value& value) {
  kernels::Relu(value.data[0], SizeOf(value));
  tape.OnUnwind([=] { kernels::ReluBackward(value.data[0], value.gradient[0], SizeOf(value)); });
}

void Dropout(Tape& tape, const Value& value, float rate, Random& random) {
  if (rate == 0) return;
  const auto key = static_cast<uint32_t>(random.Bits());
  kernels::Dropout(key, rate, value.data[0], SizeOf(value));
  if (value.gradient.data == nullptr) return;
  tape.OnUnwind([=] { kernels::Dropout(key, rate, value.gradient[0], SizeOf(value)); });
}

}  // namespace graphkiln
