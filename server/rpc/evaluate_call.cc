#include "server/rpc/evaluate_call.h"

#include <atomic>
#include <memory>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "models/graph/names.h"
#include "models/graph/status_macros.h"
#include "server/rpc/generator_calls.h"
#include "server/rpc/graph_sources.h"
#include "server/system/entropy.h"
#include "server/workers/evaluation_task.h"
#include "server/workers/generator_tasks.h"

namespace graphkiln {
namespace {

constexpr uint32_t kDefaultCount = 1024;

absl::Status CheckRequest(const v1::EvaluateGraphsRequest& request) {
  if (request.has_generated() == !request.model().empty()) {
    return absl::InvalidArgumentError("give exactly one of generated and model");
  }
  if (request.has_generated()) {
    if (request.count() == 0 && request.version() == 0) return absl::OkStatus();
    return absl::InvalidArgumentError("count and version apply only to a model; leave them out");
  }
  if (request.count() > kMaxEvaluatedGraphs) {
    return absl::InvalidArgumentError(
        absl::StrFormat("count is %d, but the limit is %d", request.count(), kMaxEvaluatedGraphs));
  }
  return ValidateModelName("model", request.model());
}

// Reads the sets, gathers the model's samples if there is a model, and then evaluates.
// NOLINTNEXTLINE(misc-multiple-inheritance): the other bases are interfaces and a mixin.
class EvaluateCall final : public Call<grpc::ServerUnaryReactor>,
                           public Outlet<Graph>,
                           public Outlet<v1::Evaluation>,
                           public std::enable_shared_from_this<EvaluateCall> {
 public:
  using Call::Call;

  // Blocks. On an error, ending the call is left to the caller.
  absl::Status Begin(const v1::EvaluateGraphsRequest& request,
                     v1::EvaluateGraphsResponse& response) {
    if (cancelled()) return absl::CancelledError();
    response_ = &response;
    options_ = {.kernel = request.kernel(),
                .seed = request.has_seed() ? request.seed() : DrawSeed(),
                .skip_spectra = request.skip_spectra(),
                .skip_baselines = request.skip_baselines()};
    response.set_seed(options_.seed);
    GK_RETURN_IF_ERROR(CheckRequest(request));
    GK_RETURN_IF_ERROR(CheckOptions(options_));
    GK_ASSIGN_OR_RETURN(reference_, Read("reference", request.reference()));
    if (request.has_training()) {
      GK_ASSIGN_OR_RETURN(training_, Read("training", request.training()));
    }
    if (request.has_generated()) {
      GK_ASSIGN_OR_RETURN(generated_, Read("generated", request.generated()));
      Evaluate();
      return absl::OkStatus();
    }
    GK_ASSIGN_OR_RETURN(const GeneratorHandle handle,
                        LoadGenerator(backend().models, request.model(), request.version()));
    response.set_version(handle.version);
    generator_ = handle.generator;
    StartSampling(backend().pool, handle.generator, {}, options_.seed,
                  request.count() == 0 ? kDefaultCount : request.count(), shared_from_this());
    return absl::OkStatus();
  }

  bool abandoned() const override { return cancelled() || too_large_; }

  void Send(std::vector<Graph> samples, absl::AnyInvocable<void()> sent) override {
    for (Graph& sample : samples) {
      sampled_.Add(sample);
      generated_.push_back(std::move(sample));
    }
    too_large_ = !CheckSamples().ok();
    if (sent) {
      sent();
    } else {
      Evaluate();
    }
  }

  void Send(std::vector<v1::Evaluation> result, absl::AnyInvocable<void()> /*sent*/) override {
    *response_->mutable_evaluation() = std::move(result.front());
    End(absl::OkStatus());
  }

  void Fail(absl::Status status) override { End(too_large_ ? CheckSamples() : status); }

 private:
  absl::StatusOr<std::vector<Graph>> Read(std::string_view field, const v1::GraphSource& source) {
    GK_ASSIGN_OR_RETURN(std::vector<Graph> graphs,
                        LeaseGraphSource(backend().store, field, source, memory()));
    GK_RETURN_IF_ERROR(CheckSetSize(field, SetSize(graphs), options_));
    return graphs;
  }

  absl::Status CheckSamples() const { return CheckSetSize("the sample", sampled_, options_); }

  void Evaluate() {
    EvaluationSets sets{reference_, generated_, training_};
    if (generator_ != nullptr) sets.training_hashes = generator_->training_hashes();
    StartEvaluation(backend().pool, sets, options_, shared_from_this());
  }

  v1::EvaluateGraphsResponse* response_ = nullptr;
  EvaluationOptions options_;
  std::shared_ptr<const Generator> generator_;
  std::vector<Graph> reference_;
  std::vector<Graph> generated_;
  std::vector<Graph> training_;
  SetSize sampled_;
  std::atomic<bool> too_large_ = false;
};

}  // namespace

grpc::ServerUnaryReactor* StartEvaluateGraphs(const CallInfo& info,
                                              const v1::EvaluateGraphsRequest& request,
                                              v1::EvaluateGraphsResponse& response) {
  return StartCall<EvaluateCall>(info, info.backend.pool_calls, [&](const auto& call) {
    info.backend.disk.Post([call, &request, &response] {
      if (const absl::Status status = call->Begin(request, response); !status.ok())
        call->End(status);
    });
  });
}

}  // namespace graphkiln
