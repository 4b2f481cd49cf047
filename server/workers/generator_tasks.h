// A generator's work, as tasks for the pool. Both calls return at once, and may use every worker.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "models/generator.h"
#include "server/workers/ordered_stream.h"
#include "server/workers/pool.h"

namespace graphkiln {

// Samples graphs 0 to count - 1, of which there is at least one.
void StartSampling(Pool& pool, const std::shared_ptr<const Generator>& generator,
                   const v1::SamplingOptions& options, uint64_t seed, uint64_t count,
                   std::shared_ptr<Outlet<Graph>> outlet);

// Scores at least one graph. Each gets the same seed, so its score doesn't depend on its position.
void StartScoring(Pool& pool, const std::shared_ptr<const Generator>& generator,
                  std::vector<Graph> graphs, int orders, uint64_t seed,
                  std::shared_ptr<Outlet<v1::GraphScore>> outlet);

}  // namespace graphkiln
