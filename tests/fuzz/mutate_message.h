// Inputs that are a GraphChunk in Protobuf's text format. A fuzzer that calls ParseChunk also gets
// a mutator that changes one field at a time, since few changes to the bytes would still parse.
#pragma once

#include <optional>
#include <string_view>

#include "models/graph/graph.h"

namespace graphkiln {

// Empty if it doesn't parse, or a graph has more than kMaxFuzzedNodes.
std::optional<v1::GraphChunk> ParseChunk(std::string_view text);

}  // namespace graphkiln
