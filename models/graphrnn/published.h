// Models that were trained by the code published with the GraphRNN paper.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "graphkiln/v1/model.pb.h"
#include "models/checkpoint/array.h"

namespace graphkiln::graphrnn {

// Makes a checkpoint whose samples have that code's distribution. docs/import.md lists the arrays.
absl::StatusOr<std::string> ImportPublished(v1::Manifest manifest, NamedArrays arrays);

}  // namespace graphkiln::graphrnn
