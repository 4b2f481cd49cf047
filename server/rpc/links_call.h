#pragma once

#include "graphkiln/v1/links.pb.h"
#include "server/rpc/call.h"

namespace graphkiln {

grpc::ServerWriteReactor<v1::PredictLinksResponse>* StartPredictLinks(
    const CallInfo& info, const v1::PredictLinksRequest& request);

}  // namespace graphkiln
