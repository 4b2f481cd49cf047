// The calls that move files in and out of the store. Each has one message in hand at a time, so
// gRPC's flow control holds back whichever side is faster.
#pragma once

#include "graphkiln/v1/store_service.pb.h"
#include "server/rpc/call.h"

namespace graphkiln {

grpc::ServerReadReactor<v1::PutDatasetRequest>* StartPutDataset(const CallInfo& info,
                                                                v1::PutDatasetResponse& response);

grpc::ServerReadReactor<v1::AppendDatasetRequest>* StartAppendDataset(
    const CallInfo& info, v1::AppendDatasetResponse& response);

grpc::ServerWriteReactor<v1::DownloadModelResponse>* StartDownloadModel(
    const CallInfo& info, const v1::DownloadModelRequest& request);

}  // namespace graphkiln
