#pragma once

#include <cstdint>
#include <memory>

#include "models/generator.h"
#include "models/graphrnn/network.h"
#include "models/graphrnn/outline_prior.h"

namespace graphkiln::graphrnn {

// Estimates a graph's likelihood by importance sampling over its node orders. docs/models.md gives
// the formula. The network and the prior must outlive the result.
std::unique_ptr<Scoring> StartScoring(const Network& network, const v1::GraphRnnOptions& options,
                                      const OutlinePrior& prior, const Graph& graph, int orders,
                                      uint64_t seed);

}  // namespace graphkiln::graphrnn
