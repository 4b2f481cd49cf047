#pragma once

#include <string>

#include "models/layers/parameters.h"
#include "models/layers/tape.h"

namespace graphkiln {

using kernels::Activation;

// torch.nn.Linear, with the parameters NAME_weight and NAME_bias.
class Linear {
 public:
  // `gain` scales the random weights that training starts from.
  Linear(Parameters& parameters, const std::string& name, int inputs, int outputs, float gain = 1);

  Value operator()(Tape& tape, const Value& input, Activation activation = Activation::kNone) const;

  // The parts of that, for layers that are built on this one.
  void Forward(int rows, kernels::ConstRows input, Activation activation,
               kernels::Rows output) const;
  // `transposed` comes from Transpose. Adds to `input_gradient`.
  void BackwardToInput(int rows, kernels::ConstRows transposed, kernels::ConstRows output_gradient,
                       kernels::Rows input_gradient) const;
  void BackwardToWeights(Tape& tape, int rows, kernels::ConstRows input,
                         kernels::ConstRows output_gradient) const;
  kernels::ConstRows Transpose(Tape& tape) const;

 private:
  const Parameters& parameters_;
  Block weight_;
  Block bias_;
};

}  // namespace graphkiln
