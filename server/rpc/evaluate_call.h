#pragma once

#include "graphkiln/v1/graph_service.pb.h"
#include "server/rpc/call.h"

namespace graphkiln {

grpc::ServerUnaryReactor* StartEvaluateGraphs(const CallInfo& info,
                                              const v1::EvaluateGraphsRequest& request,
                                              v1::EvaluateGraphsResponse& response);

}  // namespace graphkiln
