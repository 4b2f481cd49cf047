// From a PredictLinksRequest to a query by node numbers.
#pragma once

#include <cstdint>

#include "absl/status/statusor.h"
#include "graphkiln/v1/links.pb.h"
#include "models/links/link_query.h"
#include "server/rpc/node_input.h"

namespace graphkiln {

inline constexpr uint32_t kMaxLinksForSource = 10'000;

// Checks what needs neither the model nor the graph.
absl::Status CheckLinkRequest(const v1::PredictLinksRequest& request);

// The query may have no source, and has no seed yet. Counts the ids that it passes over.
absl::StatusOr<links::LinkQuery> ResolveLinkRequest(const v1::PredictLinksRequest& request,
                                                    const NodeInput& input, uint32_t& skipped);

}  // namespace graphkiln
