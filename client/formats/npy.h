// NumPy's .npy format.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "models/graph/graph.h"

namespace graphkiln {

// Reads a matrix of numbers or booleans. A vector is a matrix with one column.
absl::StatusOr<v1::Features> ReadNpy(std::string_view bytes);

// What comes before the values of a matrix of floats, which follow row by row.
std::string NpyHeader(uint64_t rows, uint32_t width);

}  // namespace graphkiln
