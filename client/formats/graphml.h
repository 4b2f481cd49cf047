// GraphML, the XML format for graphs.
#pragma once

#include "client/formats/format.h"

namespace graphkiln {

absl::Status ReadGraphMl(std::string_view text, const ReadOptions& options,
                         std::vector<Graph>& graphs, Notes& notes);
absl::Status AppendGraphMl(const Graph& graph, std::string& out);

}  // namespace graphkiln
