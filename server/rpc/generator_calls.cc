#include "server/rpc/generator_calls.h"

#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "models/graph/chunks.h"
#include "models/graph/names.h"
#include "models/graph/status_macros.h"
#include "server/rpc/graph_sources.h"
#include "server/rpc/ordered_call.h"
#include "server/workers/generator_tasks.h"

namespace graphkiln {
namespace {

class GenerateCall final : public OrderedCall<v1::GenerateGraphsResponse, Graph> {
 public:
  using OrderedCall::OrderedCall;

 private:
  bool Pack(std::vector<Graph> graphs, v1::GenerateGraphsResponse& response) override {
    uint64_t nodes = 0;
    for (Graph& graph : graphs) {
      nodes += graph.node_count();
      chunker_.Add(std::move(graph));
    }
    backend().metrics.CountGraphs(graphs.size(), nodes);
    *response.mutable_chunk() = chunker_.Take();
    return !chunker_.empty();
  }

  Chunker chunker_;
};

class ScoreCall final : public OrderedCall<v1::ScoreGraphsResponse, v1::GraphScore> {
 public:
  using OrderedCall::OrderedCall;

 private:
  // A whole window of scores fits in one message.
  bool Pack(std::vector<v1::GraphScore> scores, v1::ScoreGraphsResponse& response) override {
    backend().metrics.CountScores(scores.size());
    response.clear_scores();
    for (v1::GraphScore& score : scores) *response.add_scores() = std::move(score);
    return false;
  }
};

absl::StatusOr<GeneratorHandle> AsGenerator(const ModelHandle& handle, std::string_view name) {
  auto generator = std::dynamic_pointer_cast<const Generator>(handle.model);
  if (generator != nullptr) return GeneratorHandle{std::move(generator), handle.version};
  return absl::FailedPreconditionError(
      absl::StrFormat("model \"%s\" isn't a graph generator; name one that is", name));
}

absl::Status CheckGenerate(const v1::GenerateGraphsRequest& request) {
  GK_RETURN_IF_ERROR(ValidateModelName("model", request.model()));
  if (request.count() >= 1 && request.count() <= kMaxGraphCount) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrFormat("count is %d, but it must be from 1 to %d", request.count(), kMaxGraphCount));
}

void Generate(const std::shared_ptr<GenerateCall>& call, const v1::GenerateGraphsRequest& request,
              const absl::StatusOr<GeneratorHandle>& handle) {
  if (!handle.ok()) {
    call->End(handle.status());
    return;
  }
  StartSampling(call->backend().pool, handle->generator, request.options(),
                call->Stamp(request, handle->version), request.count(), call);
}

absl::Status Score(const std::shared_ptr<ScoreCall>& call, const v1::ScoreGraphsRequest& request) {
  if (request.orders() > kMaxOrders) {
    return absl::InvalidArgumentError(
        absl::StrFormat("orders is %d, but the limit is %d", request.orders(), kMaxOrders));
  }
  if (call->cancelled()) return absl::CancelledError();
  const Backend& backend = call->backend();
  GK_ASSIGN_OR_RETURN(const GeneratorHandle handle,
                      LoadGenerator(backend.models, request.model(), request.version()));
  GK_ASSIGN_OR_RETURN(std::vector<Graph> graphs,
                      LeaseGraphSource(backend.store, "data", request.data(), call->memory()));
  StartScoring(backend.pool, handle.generator, std::move(graphs),
               request.orders() == 0 ? kDefaultOrders : request.orders(),
               call->Stamp(request, handle.version), call);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<GeneratorHandle> LoadGenerator(ModelRegistry& models, const std::string& name,
                                              uint32_t version) {
  if (const std::optional<ModelHandle> cached = models.Find(name, version)) {
    return AsGenerator(*cached, name);
  }
  GK_ASSIGN_OR_RETURN(const ModelHandle handle, models.Load(name, version));
  return AsGenerator(handle, name);
}

grpc::ServerWriteReactor<v1::GenerateGraphsResponse>* StartGenerateGraphs(
    const CallInfo& info, const v1::GenerateGraphsRequest& request) {
  Backend& backend = info.backend;
  return StartCall<GenerateCall>(info, backend.pool_calls, [&](const auto& call) {
    if (const absl::Status valid = CheckGenerate(request); !valid.ok()) {
      call->End(valid);
    } else if (const auto cached = backend.models.Find(request.model(), request.version())) {
      Generate(call, request, AsGenerator(*cached, request.model()));
    } else {
      backend.disk.Post([call, &request, &backend] {
        Generate(call, request, LoadGenerator(backend.models, request.model(), request.version()));
      });
    }
  });
}

grpc::ServerWriteReactor<v1::ScoreGraphsResponse>* StartScoreGraphs(
    const CallInfo& info, const v1::ScoreGraphsRequest& request) {
  return StartCall<ScoreCall>(info, info.backend.pool_calls, [&](const auto& call) {
    info.backend.disk.Post([call, &request] {
      if (const absl::Status status = Score(call, request); !status.ok()) call->End(status);
    });
  });
}

}  // namespace graphkiln
