// Brendan McKay's graph6 and sparse6: one undirected graph on each line, six bits to a character.
#pragma once

#include "client/formats/format.h"

namespace graphkiln {

// Reads both formats, which a file may mix.
absl::Status ReadGraph6(std::string_view text, std::vector<Graph>& graphs, Notes& notes);

// Each appends a line with the graph's structure. For graph6 it must have no self-loop.
absl::Status AppendGraph6(const Graph& graph, std::string& out);
absl::Status AppendSparse6(const Graph& graph, std::string& out);

}  // namespace graphkiln
