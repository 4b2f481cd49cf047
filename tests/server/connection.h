#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "graphkiln/v1/graph_service.grpc.pb.h"
#include "graphkiln/v1/store_service.grpc.pb.h"
#include "models/graph/graph.h"
#include "models/graph/status_macros.h"

namespace graphkiln {

absl::Status FromGrpc(const grpc::Status& status);

// Stock stubs with gRPC's default limits, so that tests see the API as a stranger does.
class Connection {
 public:
  explicit Connection(const std::string& address);

  // Makes a unary call of the store service.
  template <typename Request, typename Response>
  absl::StatusOr<Response> Call(grpc::Status (v1::StoreService::Stub::*method)(grpc::ClientContext*,
                                                                               const Request&,
                                                                               Response*),
                                const std::string& request_text) const {
    Request request;
    Parse(request_text, request);
    grpc::ClientContext context;
    Response response;
    GK_RETURN_IF_ERROR(FromGrpc((store.get()->*method)(&context, request, &response)));
    return response;
  }

  struct Generated {
    std::vector<Graph> graphs;
    uint32_t version = 0;
    uint64_t seed = 0;
  };
  absl::StatusOr<Generated> Generate(const std::string& request_text) const;

  absl::StatusOr<std::vector<v1::GraphScore>> Score(const std::string& request_text) const;

  // Sends the graphs in chunks. With `last` false, it breaks off.
  absl::StatusOr<v1::Dataset> Put(const std::string& name, const std::vector<Graph>& graphs,
                                  bool last = true) const;

  // Each follows a job until it ends or `until` holds, and returns the last state that it saw.
  using Condition = std::function<bool(const v1::Job&)>;
  absl::StatusOr<v1::Job> Train(const std::string& request_text,
                                const Condition& until = nullptr) const;
  absl::StatusOr<v1::Job> Watch(const std::string& id, const Condition& until = nullptr) const;

  // From Protobuf's text format.
  static void Parse(const std::string& text, google::protobuf::Message& message);

  std::unique_ptr<v1::GraphService::Stub> graph;
  std::unique_ptr<v1::StoreService::Stub> store;
};

// The reply from http://ADDRESS/metrics, on 127.0.0.1.
std::string Scrape(const std::string& address);

}  // namespace graphkiln
