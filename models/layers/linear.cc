#include "models/layers/linear.h"

namespace graphkiln {

using kernels::ConstRows;

Value Linear::operator()(Tape& tape, const Value& input, Activation activation) const {
  const Value output = tape.NewValue(input.rows, projection_.outputs());
  Forward(input.rows, input.data, activation, output.data);
  tape.OnUnwind([=, this, &tape] {
    if (activation == Activation::kRelu) {
      kernels::ReluBackward(output.data[0], output.gradient[0], output.rows * output.width);
    }
    projection_.BackwardToInput(input.rows, projection_.Transpose(tape), output.gradient,
                                input.gradient);
    BackwardToWeights(tape, input.rows, input.data, output.gradient);
  });
  return output;
}

void Linear::Forward(int rows, ConstRows input, Activation activation, kernels::Rows output) const {
  projection_.Forward(rows, input, bias_.rows(), activation, output);
}

void Linear::BackwardToWeights(Tape& tape, int rows, ConstRows input,
                               ConstRows output_gradient) const {
  projection_.BackwardToWeights(tape, rows, input, output_gradient);
  bias_.Backward(tape, rows, output_gradient);
}

}  // namespace graphkiln
