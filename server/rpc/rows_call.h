// What EmbedNodes and ClassifyNodes have in common.
#pragma once

#include <algorithm>
#include <memory>
#include <utility>

#include "models/graph/status_macros.h"
#include "server/rpc/node_input.h"
#include "server/rpc/ordered_call.h"
#include "server/rpc/row_packer.h"
#include "server/workers/inference_tasks.h"

namespace graphkiln {

template <typename Response>
class RowsCall : public OrderedCall<Response, v1::Features> {
 public:
  using OrderedCall<Response, v1::Features>::OrderedCall;

  // Sets what every message says, and returns the query for the nodes that the request picks. It
  // may be of none.
  absl::StatusOr<NodeQuery> Begin(const auto& request, const NodeInput& input) {
    if (this->cancelled()) return absl::CancelledError();
    this->response().set_dataset_version(input.dataset_version);
    NodeQuery query{.graph = input.graph,
                    .fan_out = {request.fan_out().begin(), request.fan_out().end()},
                    .seed = this->Stamp(request, input.version)};
    if (request.new_only()) {
      GK_ASSIGN_OR_RETURN(query.nodes, input.Find("additions", input.new_ids));
    } else if (!request.ids().empty()) {
      GK_ASSIGN_OR_RETURN(query.nodes, input.Find("ids", request.ids()));
    }
    return query;
  }

  // Says what the answer's rows are. If there are none, it ends the call and returns false.
  bool Expect(uint64_t rows, RowPacker packer) {
    this->response().set_total_rows(rows);
    packer_ = std::move(packer);
    if (rows == 0) this->Send({}, nullptr);
    return rows > 0;
  }

 protected:
  RowPacker& packer() { return packer_; }

 private:
  RowPacker packer_;
};

inline RowPacker NamedByNode(NodeQuery query, int ids_per_row = 1) {
  return RowPacker(
      [query = std::move(query)](uint64_t row) { return query.graph->Id(query.node(row)); },
      ids_per_row);
}

absl::Status CheckFanOut(const auto& request) {
  if (std::ranges::count(request.fan_out(), 0) > 0) {
    return absl::InvalidArgumentError(
        "`fan_out` has a 0, but each hop needs at least 1; leave it out for whole neighbourhoods");
  }
  return absl::OkStatus();
}

absl::Status CheckChoiceOfNodes(const auto& request) {
  if (request.new_only() && !request.ids().empty()) {
    return absl::InvalidArgumentError("both `ids` and `new_only` pick the nodes; give one");
  }
  if (request.new_only() && request.additions().empty()) {
    return absl::InvalidArgumentError("`new_only` is set, but there are no `additions`");
  }
  return CheckFanOut(request);
}

void AnswerForEachNode(const auto& call, const NodeInput& input, NodeQuery query) {
  if (!call->Expect(query.size(), NamedByNode(query))) return;
  StartInference(call->backend().pool, input.embedder, std::move(query), call);
}

// `answer` starts the work, or else returns the error that ends the call.
template <typename T>
T* StartRowsCall(const CallInfo& info, const auto& request, const absl::Status& valid,
                 Effort effort, auto answer) {
  return StartCall<T>(info, info.backend.pool_calls, [&](const std::shared_ptr<T>& call) {
    auto then = [call, &request, answer](const absl::StatusOr<NodeInput>& input) {
      const absl::Status status = input.ok() ? answer(call, request, *input) : input.status();
      if (!status.ok()) call->End(status);
    };
    if (valid.ok()) {
      ResolveNodeInput(info.backend, NodeRequest(request), effort, std::move(then));
    } else {
      then(valid);
    }
  });
}

}  // namespace graphkiln
