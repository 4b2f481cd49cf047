#include "models/layers/embedding.h"

namespace graphkiln {

Embedding::Embedding(Parameters& parameters, const std::string& name, int tokens, int width,
                     float scale)
    : parameters_(parameters),
      table_(parameters.Add(name, tokens, width, Parameters::Form::kAsIs, scale)) {}

// `for_each_lookup` calls its argument with each lookup, its first output row and its base's row.
template <typename ForEachLookup>
Value Embedding::Sum(Tape& tape, int rows, const Value& bases, Activation activation,
                     ForEachLookup for_each_lookup) const {
  const Value output = tape.NewValue(rows, table_.columns);
  for_each_lookup([&](const kernels::Lookup& lookup, int row, int base) {
    kernels::SumRows(lookup, parameters_[table_], bases.data[base], activation,
                     {output.data[row], output.data.stride});
  });
  tape.OnUnwind([=, this, &tape] {
    if (activation == Activation::kRelu) {
      kernels::ReluBackward(output.data[0], output.gradient[0], output.rows * output.width);
    }
    for_each_lookup([&](const kernels::Lookup& lookup, int row, int base) {
      kernels::SpreadRows(lookup, {output.gradient[row], output.gradient.stride},
                          tape.GradientOf(table_), bases.gradient[base]);
    });
  });
  return output;
}

Value Embedding::SumBags(Tape& tape, std::span<const Token> tokens, Runs bags,
                         Activation activation) const {
  return Sum(tape, bags.count(), Value(), activation, [=, this](auto visit) {
    for (int bag = 0; bag < bags.count(); ++bag) {
      visit({tokens.data() + bags.start(bag), 1, bags.size(bag), table_.stride()}, bag, 0);
    }
  });
}

Value Embedding::SumGroups(Tape& tape, std::span<const Token> tokens, int group_size, Runs runs,
                           const Value& bases, Activation activation) const {
  return Sum(tape, runs.total(), bases, activation, [=, this](auto visit) {
    for (int run = 0; run < runs.count(); ++run) {
      const int row = runs.start(run);
      visit({tokens.data() + row * group_size, runs.size(run), group_size, table_.stride()}, row,
            run);
    }
  });
}

}  // namespace graphkiln
