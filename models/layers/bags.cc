#include "models/layers/bags.h"

#include <algorithm>

namespace graphkiln {
namespace {

template <typename T>
T* const* Pointers(Tape& tape, std::span<const uint32_t> items, kernels::Strided<T> table) {
  if (table.data == nullptr) return nullptr;
  const std::span<T*> pointers = tape.NewArray<T*>(items.size());
  std::ranges::transform(items, pointers.begin(), [=](uint32_t item) { return table[item]; });
  return pointers.data();
}

RowBags FindRows(Tape& tape, const BagList& list, int count, int width, kernels::ConstRows table,
                 kernels::Rows gradient) {
  const auto items = std::span(list.items).first(list.bounds[count]);
  return {{count, list.bounds.data(), list.weights.data(), width},
          Pointers(tape, items, table),
          Pointers(tape, items, gradient)};
}

}  // namespace

RowBags FindRows(Tape& tape, const BagList& list, int count, const Value& table) {
  return FindRows(tape, list, count, table.width, table.data, table.gradient);
}

void SumBags(Tape& tape, const RowBags& bags, const Value& state) {
  kernels::AddBags(bags.bags, bags.rows, state.data);
  if (bags.gradients == nullptr) return;
  tape.OnUnwind([=] { kernels::SpreadBags(bags.bags, state.gradient, bags.gradients); });
}

void MaxBags(Tape& tape, const RowBags& bags, const Value& state) {
  kernels::MaxBags(bags.bags, bags.rows, state.data);
  tape.OnUnwind([=] {
    kernels::MaxBagsBackward(bags.bags, bags.rows, state.data, state.gradient, bags.gradients);
  });
}

void AddSparseProduct(Tape& tape, const Projection& projection, const BagList& input,
                      const Value& sum) {
  const kernels::Rows gradient = tape.training() ? projection.GradientIn(tape) : kernels::Rows();
  SumBags(tape, FindRows(tape, input, sum.rows, sum.width, projection.weights(), gradient), sum);
}

}  // namespace graphkiln
