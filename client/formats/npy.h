// NumPy's .npy format.
#pragma once

#include <string_view>

#include "absl/status/statusor.h"
#include "models/graph/graph.h"

namespace graphkiln {

// Reads a matrix of numbers or booleans. A vector is a matrix with one column.
absl::StatusOr<v1::Features> ReadNpy(std::string_view bytes);

}  // namespace graphkiln
