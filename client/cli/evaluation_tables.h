// An evaluation as tables, for the terminal and for the report. The first row of each is its
// header.
#pragma once

#include "client/cli/console.h"
#include "graphkiln/v1/evaluation.pb.h"

namespace graphkiln {

// The MMD of the generated set, and of each comparison.
Table DistanceTable(const v1::Evaluation& evaluation);

// Sizes and shares of the two sets.
Table ProfileTable(const v1::Evaluation& evaluation);

}  // namespace graphkiln
