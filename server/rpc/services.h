#pragma once

#include <memory>

#include "grpcpp/impl/service_type.h"
#include "server/rpc/backend.h"

namespace graphkiln {

std::unique_ptr<grpc::Service> NewGraphService(Backend& backend);
std::unique_ptr<grpc::Service> NewStoreService(Backend& backend);

}  // namespace graphkiln
