// Layers that only move values about.
#pragma once

#include <span>

#include "models/layers/runs.h"
#include "models/layers/tape.h"

namespace graphkiln {

// Widens each row to `width`.
Value PadWithZeros(Tape& tape, const Value& input, int width);

// A row for each of `columns`, whose first entry is that column of the row of its run.
Value PickColumns(Tape& tape, const Value& input, std::span<const kernels::Token> columns,
                  Runs runs);

}  // namespace graphkiln
