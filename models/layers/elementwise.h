// Layers that change a value in place, entry by entry. Its rows must follow each other with no gap.
#pragma once

#include "models/kernels/random.h"
#include "models/layers/tape.h"

namespace graphkiln {

void AddTo(Tape& tape, const Value& addend, const Value& sum);

void Relu(Tape& tape, const Value& value);

void Dropout(Tape& tape, const Value& value, float rate, Random& random);

}  // namespace graphkiln
