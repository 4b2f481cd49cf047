// Rows that are made from nodes' vectors: one for a group of nodes, or one for a pair. Both calls
// return at once, and the outlet gets dense matrices, as from StartInference.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "absl/status/status.h"
#include "graphkiln/v1/embedding.pb.h"
#include "server/workers/inference_tasks.h"

namespace graphkiln {

// Pools consecutive groups of the query's rows. `group_ends` rise strictly, up to its size.
void StartPooling(Pool& pool, std::shared_ptr<const Embedder> embedder, NodeQuery query,
                  v1::Pooling pooling, std::vector<uint32_t> group_ends,
                  std::shared_ptr<Outlet<v1::Features>> outlet);

// Each node's vector is computed once, and held until the last pair has been made.
inline constexpr uint64_t kMaxPairedBytes = uint64_t{1} << 30;

int PairWidth(v1::EdgeOperator edge_operator, int dimensions);

// `ends` are nodes, two for each of at least one pair, and take the place of the query's. It takes
// time in proportion to them. After an error the outlet gets nothing.
absl::Status StartPairing(Pool& pool, std::shared_ptr<const Embedder> embedder, NodeQuery query,
                          v1::EdgeOperator edge_operator, const std::vector<uint32_t>& ends,
                          std::shared_ptr<Outlet<v1::Features>> outlet);

}  // namespace graphkiln
