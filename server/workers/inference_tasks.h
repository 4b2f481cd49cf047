// An embedder's work, as tasks for the pool.
#pragma once

#include <memory>

#include "models/embedder.h"
#include "server/workers/ordered_stream.h"
#include "server/workers/pool.h"

namespace graphkiln {

// Queries of up to this many nodes share an embedder's steps, up to this many at a time.
inline constexpr size_t kMaxBatchedNodes = 64;
inline constexpr int kMaxBatchedQueries = 32;

// Returns at once, and may use every worker. The outlet gets the query's rows in order, as dense
// matrices, while the later ones are being computed.
void StartInference(Pool& pool, std::shared_ptr<const Embedder> embedder, NodeQuery query,
                    std::shared_ptr<Outlet<v1::Features>> outlet);

}  // namespace graphkiln
