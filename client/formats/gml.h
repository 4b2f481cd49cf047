// Michael Himsolt's Graph Modelling Language.
#pragma once

#include "client/formats/format.h"

namespace graphkiln {

absl::Status ReadGml(std::string_view text, const ReadOptions& options, std::vector<Graph>& graphs,
                     Notes& notes);
absl::Status AppendGml(const Graph& graph, std::string& out);

}  // namespace graphkiln
