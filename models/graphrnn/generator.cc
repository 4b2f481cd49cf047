#include "models/graphrnn/generator.h"

#include <algorithm>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "absl/strings/str_format.h"
#include "models/checkpoint/script_module.h"
#include "models/graph/status_macros.h"
#include "models/graphrnn/limits.h"
#include "models/graphrnn/probe.h"
#include "models/graphrnn/recipe.h"
#include "models/graphrnn/sampler.h"
#include "models/graphrnn/scoring.h"
#include "models/graphrnn/script_network.h"
#include "models/graphrnn/workspace.h"

namespace graphkiln::graphrnn {
namespace {

constexpr int kLargestBatch = 16;
constexpr int kDrawsForNovelty = 1000;

absl::StatusOr<int> ResolveLimit(std::string_view field, uint32_t asked, uint64_t largest_trained,
                                 int limit) {
  if (std::cmp_greater(asked, limit)) {
    return absl::InvalidArgumentError(
        absl::StrFormat("options.%s is %d, and the limit is %d", field, asked, limit));
  }
  if (asked > 0) return asked;
  return largest_trained == 0 ? limit : 2 * std::min<uint64_t>(largest_trained, limit / 2);
}

absl::StatusOr<std::unique_ptr<Network>> LoadFused(const NamedArrays& parameters,
                                                   const Design& design,
                                                   const std::vector<float>& expected) {
  std::unique_ptr<FusedNetwork> fused = NewFusedNetwork(design);
  GK_RETURN_IF_ERROR(fused->parameters().Import(parameters));
  GK_ASSIGN_OR_RETURN(const std::vector<float> logits, ProbeLogits(*fused, design));
  GK_RETURN_IF_ERROR(CompareProbes(logits, expected));
  return fused;
}

}  // namespace

class GraphRnn::SampleDraft final : public Draft {
 public:
  SampleDraft(const GraphRnn& model, int max_nodes, int max_edges, bool novel, uint64_t seed)
      : model_(model),
        workspace_(max_nodes, max_edges),
        novel_(novel),
        request_random_(seed),
        sample_(model.design_, {}, workspace_.storage(), Random()) {}

  void Start(uint64_t index) override {
    graph_random_ = request_random_.Fork(index);
    draws_ = 0;
    done_ = false;
    // Even a small request then has the training set's mix of sizes.
    Draw(request_random_.Evenly(index));
  }

  bool done() const override { return done_; }
  absl::StatusOr<Graph> Take() override { return std::move(result_); }

  Sample& sample() { return sample_; }

  // Keeps a finished sample, or draws again.
  void Judge() {
    Graph graph = ToGraph(sample().builder);
    const bool wanted = !novel_ || !model_.known_.Contains(graph);
    done_ = wanted || draws_ == kDrawsForNovelty;
    if (!done_) {
      Draw(graph_random_.Uniform());
    } else if (wanted) {
      result_ = std::move(graph);
    } else {
      result_ = absl::FailedPreconditionError(absl::StrFormat(
          "options.novel is set, but %d samples in a row copied a training graph; train on more "
          "varied graphs, or for less time",
          kDrawsForNovelty));
    }
  }

 private:
  void Draw(double outline_quantile) {
    sample_ = Sample(model_.design_, model_.prior_.At(outline_quantile), workspace_.storage(),
                     graph_random_.Fork(draws_++));
  }

  const GraphRnn& model_;
  Workspace workspace_;
  bool novel_;
  Random request_random_;
  Random graph_random_;
  int draws_ = 0;
  Sample sample_;
  bool done_ = false;
  absl::StatusOr<Graph> result_;
};

absl::StatusOr<KnownGraphs> ReadKnownGraphs(std::string_view checkpoint) {
  const absl::StatusOr<std::string> text = ReadExtraFile(checkpoint, KnownGraphs::kFile);
  if (absl::IsNotFound(text.status())) return KnownGraphs();
  GK_RETURN_IF_ERROR(text.status());
  return KnownGraphs::Parse(*text);
}

absl::StatusOr<std::unique_ptr<GraphRnn>> GraphRnn::Load(v1::Manifest manifest,
                                                         std::string_view checkpoint) {
  const absl::Status options = CheckOptions(manifest.graphrnn().options());
  if (!options.ok()) return absl::FailedPreconditionError(options.message());
  const Design design = DesignOf(manifest.graphrnn().options());
  if (design.head != Head::kFrontier && design.window == 0) {
    return absl::FailedPreconditionError("the manifest's head needs graphrnn.options.window");
  }
  GK_ASSIGN_OR_RETURN(KnownGraphs known, ReadKnownGraphs(checkpoint));
  GK_ASSIGN_OR_RETURN(std::unique_ptr<ScriptModule> module, ScriptModule::Load(checkpoint));
  GK_ASSIGN_OR_RETURN(const NamedArrays parameters, module->Parameters());
  GK_ASSIGN_OR_RETURN(std::unique_ptr<Network> network,
                      NewScriptNetwork(std::move(module), design));
  // The probe is also what warms either back end.
  GK_ASSIGN_OR_RETURN(const std::vector<float> logits, ProbeLogits(*network, design));

  absl::Status probe;
  if (manifest.network() == NetworkName(design.head)) {
    absl::StatusOr<std::unique_ptr<Network>> fused = LoadFused(parameters, design, logits);
    probe = fused.status();
    if (fused.ok()) network = *std::move(fused);
  }
  return std::make_unique<GraphRnn>(std::move(manifest), probe, std::move(network),
                                    std::move(known));
}

GraphRnn::GraphRnn(v1::Manifest manifest, absl::Status probe,
                   std::shared_ptr<const Network> network, KnownGraphs known)
    : Generator(std::move(manifest), std::move(probe)),
      network_(std::move(network)),
      known_(std::move(known)),
      design_(DesignOf(this->manifest().graphrnn().options())),
      prior_(this->manifest().graphrnn()) {}

int GraphRnn::batch_size() const {
  // Large graphs fill a call with candidates by themselves, and would crowd each other out of
  // cache.
  constexpr uint64_t kNodesAndEdges = 100'000;
  const v1::DataSummary& data = manifest().data();
  return static_cast<int>(std::clamp<uint64_t>(
      kNodesAndEdges / std::max<uint64_t>(1, data.max_nodes() + data.max_edges()), 1,
      kLargestBatch));
}

absl::StatusOr<std::unique_ptr<Draft>> GraphRnn::NewDraft(const v1::SamplingOptions& options,
                                                          uint64_t seed) const {
  const v1::DataSummary& data = manifest().data();
  GK_ASSIGN_OR_RETURN(const int max_nodes, ResolveLimit("max_nodes", options.max_nodes(),
                                                        data.max_nodes(), kMaxSampleNodes));
  GK_ASSIGN_OR_RETURN(const int max_edges, ResolveLimit("max_edges", options.max_edges(),
                                                        data.max_edges(), kMaxSampleEdges));
  if (options.novel() && known_.hashes().empty()) {
    return absl::FailedPreconditionError(
        "options.novel is set, but this checkpoint doesn't record its training graphs");
  }
  return std::make_unique<SampleDraft>(*this, max_nodes, max_edges, options.novel(), seed);
}

absl::Status GraphRnn::Advance(std::span<Draft* const> drafts) const {
  const auto ours = [](Draft* draft) -> SampleDraft& { return static_cast<SampleDraft&>(*draft); };
  absl::InlinedVector<Sample*, kLargestBatch> samples;
  for (Draft* draft : drafts) samples.push_back(&ours(draft).sample());
  GK_RETURN_IF_ERROR(AdvanceSamples(*network_, samples));
  for (Draft* draft : drafts) {
    if (ours(draft).sample().builder.done()) ours(draft).Judge();
  }
  return absl::OkStatus();
}

std::unique_ptr<Scoring> GraphRnn::NewScoring(const Graph& graph, int orders, uint64_t seed) const {
  return StartScoring(*network_, manifest().graphrnn().options(), prior_, graph, orders, seed);
}

}  // namespace graphkiln::graphrnn
