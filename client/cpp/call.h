// The plumbing that Client's RPCs share. Internal, since it brings in gRPC's headers.
#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "client/cpp/client.h"
#include "graphkiln/v1/graph_service.grpc.pb.h"
#include "graphkiln/v1/store_service.grpc.pb.h"
#include "models/graph/status_macros.h"

namespace graphkiln {

struct Client::Connection {
  std::string address;
  std::shared_ptr<grpc::Channel> channel;
  std::unique_ptr<v1::GraphService::Stub> graphs;
  std::unique_ptr<v1::StoreService::Stub> store;
};

// One RPC, under a client's deadline and stop token.
class Client::Call {
 public:
  explicit Call(const Client& client);

  grpc::ClientContext* context() { return &context_; }
  absl::Status Convert(const grpc::Status& status) const;

  template <typename Stub, typename Request, typename Response>
  absl::StatusOr<Response> Unary(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                                              Response*),
                                 Stub& stub, const Request& request) {
    Response response;
    GK_RETURN_IF_ERROR(Convert((stub.*method)(&context_, request, &response)));
    return response;
  }

  auto ToStore(auto method, const auto& request) {
    return Unary(method, *connection_.store, request);
  }

  // Passes each message to `visit`, until the stream ends or `visit` returns an error.
  template <typename Response>
  absl::Status ReadAll(std::unique_ptr<grpc::ClientReader<Response>> stream, auto visit) {
    absl::Status status;
    Response response;
    while (status.ok() && stream->Read(&response)) status = visit(response);
    if (!status.ok()) {
      context_.TryCancel();
      while (stream->Read(&response)) continue;  // Finish waits for unread messages.
    }
    status.Update(Convert(stream->Finish()));
    return status;
  }

 private:
  const Connection& connection_;
  grpc::ClientContext context_;
  std::stop_callback<std::function<void()>> on_stop_;
};

}  // namespace graphkiln
