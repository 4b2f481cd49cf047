// Graphviz's DOT language, for drawing.
#pragma once

#include "client/formats/format.h"

namespace graphkiln {

absl::Status AppendDot(const Graph& graph, std::string& out);

}  // namespace graphkiln
