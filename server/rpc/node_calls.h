// The calls that give a row for each node: EmbedNodes and ClassifyNodes.
#pragma once

#include <cstdint>

#include "graphkiln/v1/embedding.pb.h"
#include "server/rpc/call.h"

namespace graphkiln {

// The most edges that a graph may have for a request to ask for a vector for each.
inline constexpr uint64_t kMaxEmbeddedEdges = 20'000'000;

grpc::ServerWriteReactor<v1::EmbedNodesResponse>* StartEmbedNodes(
    const CallInfo& info, const v1::EmbedNodesRequest& request);

grpc::ServerWriteReactor<v1::ClassifyNodesResponse>* StartClassifyNodes(
    const CallInfo& info, const v1::ClassifyNodesRequest& request);

}  // namespace graphkiln
