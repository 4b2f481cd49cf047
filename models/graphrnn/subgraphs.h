// Makes a set of graphs out of one large network.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "graphkiln/v1/dataset.pb.h"
#include "graphkiln/v1/graphrnn.pb.h"
#include "models/graph/graph.h"
#include "models/kernels/random.h"

namespace graphkiln::graphrnn {

// Whether training on this data begins by drawing subgraphs.
bool DrawsSubgraphs(const v1::GraphRnnOptions& options, const v1::DataSummary& data);

absl::Status CheckSubgraphOptions(const v1::GraphRnnOptions& options, const v1::DataSummary& data);

// Fills in the subgraph options that were left out.
void SettleSubgraphOptions(const v1::DataSummary& data, v1::GraphRnnOptions& options);

struct Subgraphs {
  std::vector<Graph> graphs;
  // The first few are for validation. They share no edge of the network with the rest: parts
  // overlap so much that a random split would validate on what was learned.
  int held_out = 0;
  double share_of_edges_held_out = 0;
};

// The options must be settled.
absl::StatusOr<Subgraphs> DrawSubgraphs(std::span<const Graph> network,
                                        const v1::GraphRnnOptions& options, Random random);

}  // namespace graphkiln::graphrnn
