// Samples batches of graphs on the CPU, through any back end.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/status.h"
#include "models/graph/graph.h"
#include "models/graphrnn/builder.h"
#include "models/graphrnn/dice.h"
#include "models/graphrnn/network.h"

namespace graphkiln::graphrnn {

// All that a graph in the middle of being sampled consists of, so that it can go from batch to
// batch.
struct Sample {
  Sample(const Design& design, const Outline& outline, const Storage& storage, Random random)
      : builder(design, outline, storage), dice(random) {}

  Builder builder;
  Dice dice;
  std::vector<float> state;  // The network's, for the graph. Empty before the first step.
  std::vector<float> row;    // The network's, for the current row.
  int lookahead = 0;         // How many candidates to score next.
};

// Takes a step in each sample that is between rows, and then works on the rows, for a bounded time.
// None may be done.
absl::Status AdvanceSamples(const Network& network, std::span<Sample* const> samples);

Graph ToGraph(const Builder& builder);

}  // namespace graphkiln::graphrnn
