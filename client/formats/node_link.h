// NetworkX's node-link JSON.
#pragma once

#include "client/formats/format.h"

namespace graphkiln {

// Reads one graph, or a list of graphs.
absl::Status ReadNodeLink(std::string_view text, std::vector<Graph>& graphs, Notes& notes);

// Reads a graph from each line.
absl::Status ReadNodeLinkLines(std::string_view text, std::vector<Graph>& graphs, Notes& notes);

// Appends a line.
absl::Status AppendNodeLink(const Graph& graph, std::string& out);

// Writes one graph by itself, as NetworkX does, and any other number as a list.
std::unique_ptr<Encoder> MakeNodeLinkEncoder();

}  // namespace graphkiln
