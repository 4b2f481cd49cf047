#pragma once

#include <string>
#include <vector>

#include "models/layers/linear.h"
#include "models/layers/runs.h"

namespace graphkiln {

// torch.nn.GRU. Layer L has the parameters of two Linears, NAME_L_input and NAME_L_hidden.
class Gru {
 public:
  // `width` must be a multiple of kernels::kLanes.
  Gru(Parameters& parameters, const std::string& name, int inputs, int width, int layers);

  // The layers' states, side by side.
  int state_width() const { return width_ * static_cast<int>(layers_.size()); }

  // Runs each sequence of rows of `input` on from its row of `state`, which is left holding the
  // last state. Returns the top layer's state after every row. A gradient reaches the first state,
  // but none comes from the last.
  Value operator()(Tape& tape, Value input, Runs sequences, const Value& state) const;

 private:
  struct Layer {
    Linear input;
    Linear hidden;
  };
  class Pass;

  int width_;
  std::vector<Layer> layers_;
};

}  // namespace graphkiln
