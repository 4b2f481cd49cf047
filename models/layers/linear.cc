#include "models/layers/linear.h"

#include <algorithm>
#include <cmath>

namespace graphkiln {

using kernels::ConstRows;
using kernels::Rows;

Linear::Linear(Parameters& parameters, const std::string& name, int inputs, int outputs, float gain)
    : parameters_(parameters),
      weight_(parameters.Add(name + "_weight", inputs, outputs, Parameters::Form::kTransposed,
                             gain * std::sqrt(2.0F / static_cast<float>(inputs)))),
      bias_(parameters.Add(name + "_bias", 1, outputs, Parameters::Form::kVector, 0.1F)) {}

Value Linear::operator()(Tape& tape, const Value& input, Activation activation) const {
  const Value output = tape.NewValue(input.rows, weight_.columns);
  Forward(input.rows, input.data, activation, output.data);
  tape.OnUnwind([=, this, &tape] {
    if (activation == Activation::kRelu) {
      kernels::ReluBackward(output.data[0], output.gradient[0], output.rows * output.width);
    }
    BackwardToInput(input.rows, Transpose(tape), output.gradient, input.gradient);
    BackwardToWeights(tape, input.rows, input.data, output.gradient);
  });
  return output;
}

void Linear::Forward(int rows, ConstRows input, Activation activation, Rows output) const {
  kernels::Multiply({.rows = rows,
                     .depth = weight_.rows,
                     .width = weight_.stride(),
                     .a = input,
                     .b = parameters_[weight_],
                     .base = {parameters_[bias_].data, 0},
                     .activation = activation,
                     .out = output});
}

void Linear::BackwardToInput(int rows, ConstRows transposed, ConstRows output_gradient,
                             Rows input_gradient) const {
  kernels::Multiply({.rows = rows,
                     .depth = weight_.columns,
                     .width = kernels::PadWidth(weight_.rows),
                     .a = output_gradient,
                     .b = transposed,
                     .base = input_gradient,
                     .out = input_gradient});
}

void Linear::BackwardToWeights(Tape& tape, int rows, ConstRows input,
                               ConstRows output_gradient) const {
  constexpr int kRowsInCache = 64;
  static constexpr float kOne = 1;  // The bias is the weight of this constant input.
  for (int first = 0; first < rows; first += kRowsInCache) {
    const auto add_to = [&](const Block& block, ConstRows transposed_input, ptrdiff_t step) {
      kernels::Multiply({.rows = block.rows,
                         .depth = std::min(kRowsInCache, rows - first),
                         .width = block.stride(),
                         .a = transposed_input,
                         .a_step = step,
                         .b = {output_gradient[first], output_gradient.stride},
                         .base = tape.GradientOf(block),
                         .out = tape.GradientOf(block)});
    };
    add_to(weight_, {input[first], 1}, input.stride);
    add_to(bias_, {&kOne, 0}, 0);
  }
}

ConstRows Linear::Transpose(Tape& tape) const {
  const ConstRows weight = parameters_[weight_];
  const Rows transposed = tape.NewScratch(weight_.columns, weight_.rows);
  for (int output = 0; output < weight_.columns; ++output) {
    float* row = transposed[output];
    for (int input = 0; input < weight_.rows; ++input) row[input] = weight[input][output];
    std::fill(row + weight_.rows, row + transposed.stride, 0.0F);
  }
  return transposed;
}

}  // namespace graphkiln
