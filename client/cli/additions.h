// Nodes and edges that a command adds to its GRAPH, for itself alone.
#pragma once

#include <vector>

#include "client/cli/graph_input.h"
#include "client/cpp/client.h"

namespace graphkiln {

// Sets `input.addition`.
void AddAdditionFlags(Command command, GraphInput& input);

// Reads those files, with the network's column flags. `base` is what LoadSource gave.
absl::StatusOr<std::vector<Graph>> LoadAdditions(const Client& client, const GraphInput& input,
                                                 const v1::GraphSource& base);

}  // namespace graphkiln
