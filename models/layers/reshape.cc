#include "models/layers/reshape.h"

#include <algorithm>

namespace graphkiln {

Value PadWithZeros(Tape& tape, const Value& input, int width) {
  const Value output = tape.NewZeros(input.rows, width);
  for (int row = 0; row < input.rows; ++row) {
    std::copy_n(input.data[row], input.width, output.data[row]);
  }
  tape.OnUnwind([=] {
    for (int row = 0; row < input.rows; ++row) {
      for (int i = 0; i < input.width; ++i) input.gradient[row][i] += output.gradient[row][i];
    }
  });
  return output;
}

Value PickColumns(Tape& tape, const Value& input, std::span<const kernels::Token> columns,
                  Runs runs) {
  const auto for_each_pick = [=](auto visit) {
    for (int run = 0; run < runs.count(); ++run) {
      for (int i = runs.start(run); i < runs.start(run + 1); ++i) visit(i, run, columns[i]);
    }
  };
  const Value output = tape.NewValue(runs.total(), 1);
  for_each_pick([&](int i, int row, int column) { *output.data[i] = input.data[row][column]; });
  tape.OnUnwind([=] {
    for_each_pick(
        [&](int i, int row, int column) { input.gradient[row][column] += *output.gradient[i]; });
  });
  return output;
}

}  // namespace graphkiln
