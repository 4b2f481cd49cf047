#include "models/layers/projection.h"

#include <algorithm>
#include <cmath>

namespace graphkiln {
namespace {

using kernels::ConstRows;
using kernels::Rows;

// Adds the product of the input's transpose and the output's gradient to that of `block`. The
// input's entries are `transposed` apart along a row, and `step` apart down a column.
void AddToGradient(Tape& tape, const Block& block, int rows, ConstRows transposed, ptrdiff_t step,
                   ConstRows output_gradient) {
  constexpr int kRowsInCache = 64;
  for (int first = 0; first < rows; first += kRowsInCache) {
    kernels::Multiply({.rows = block.rows,
                       .depth = std::min(kRowsInCache, rows - first),
                       .width = block.stride(),
                       .a = {transposed.data + first * step, transposed.stride},
                       .a_step = step,
                       .b = {output_gradient[first], output_gradient.stride},
                       .base = tape.GradientOf(block),
                       .out = tape.GradientOf(block)});
  }
}

}  // namespace

Projection::Projection(Parameters& parameters, const std::string& name, int inputs, int outputs,
                       float gain)
    : parameters_(parameters),
      weight_(parameters.Add(name + "_weight", inputs, outputs, Parameters::Form::kTransposed,
                             gain * std::sqrt(2.0F / static_cast<float>(inputs)))) {}

void Projection::AddTo(Tape& tape, const Value& input, const Value& sum) const {
  Forward(input.rows, input.data, sum.data, Activation::kNone, sum.data);
  tape.OnUnwind([=, this, &tape] {
    if (input.gradient.data != nullptr) {
      BackwardToInput(input.rows, Transpose(tape), sum.gradient, input.gradient);
    }
    BackwardToWeights(tape, input.rows, input.data, sum.gradient);
  });
}

void Projection::Forward(int rows, ConstRows input, ConstRows base, Activation activation,
                         Rows output) const {
  kernels::Multiply({.rows = rows,
                     .depth = weight_.rows,
                     .width = weight_.stride(),
                     .a = input,
                     .b = weights(),
                     .base = base,
                     .activation = activation,
                     .out = output});
}

void Projection::BackwardToInput(int rows, ConstRows transposed, ConstRows output_gradient,
                                 Rows input_gradient) const {
  kernels::Multiply({.rows = rows,
                     .depth = weight_.columns,
                     .width = kernels::PadWidth(weight_.rows),
                     .a = output_gradient,
                     .b = transposed,
                     .base = input_gradient,
                     .out = input_gradient});
}

void Projection::BackwardToWeights(Tape& tape, int rows, ConstRows input,
                                   ConstRows output_gradient) const {
  AddToGradient(tape, weight_, rows, {input.data, 1}, input.stride, output_gradient);
}

ConstRows Projection::Transpose(Tape& tape) const {
  const ConstRows weight = weights();
  const Rows transposed = tape.NewScratch(weight_.columns, weight_.rows);
  for (int output = 0; output < weight_.columns; ++output) {
    float* row = transposed[output];
    for (int input = 0; input < weight_.rows; ++input) row[input] = weight[input][output];
    std::fill(row + weight_.rows, row + transposed.stride, 0.0F);
  }
  return transposed;
}

Bias::Bias(Parameters& parameters, const std::string& name, int width, float scale)
    : parameters_(parameters),
      bias_(parameters.Add(name + "_bias", 1, width, Parameters::Form::kVector, scale)) {}

Value Bias::Repeat(Tape& tape, int rows) const {
  const Value copies = tape.NewValue(rows, bias_.columns);
  for (int row = 0; row < rows; ++row) {
    std::copy_n(parameters_[bias_].data, copies.width, copies.data[row]);
  }
  tape.OnUnwind([=, this, &tape] { Backward(tape, rows, copies.gradient); });
  return copies;
}

void Bias::Backward(Tape& tape, int rows, ConstRows output_gradient) const {
  static constexpr float kOne = 1;  // The bias is the weight of this constant input.
  AddToGradient(tape, bias_, rows, {&kOne, 0}, 0, output_gradient);
}

}  // namespace graphkiln
