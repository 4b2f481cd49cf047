#include "models/graphrnn/learner.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/str_format.h"
#include "models/checkpoint/checkpoint.h"
#include "models/graph/isomorphism.h"
#include "models/graph/status_macros.h"
#include "models/graphrnn/generator.h"
#include "models/graphrnn/recipe.h"
#include "models/graphrnn/trainer.h"

namespace graphkiln::graphrnn {
namespace {

enum Stream { kSplit, kWindow, kWeights, kTraining, kCopies };

class GraphRnnLearner final : public Learner {
 public:
  GraphRnnLearner(TrainingInput& input, TrainingHost& host)
      : host_(host),
        options_(input.request.graphrnn()),
        random_(input.request.options().seed()),
        corpus_(MakeCorpus(std::move(input.graphs), random_.Fork(kSplit))),
        team_(std::max<int>(1, input.request.options().threads())) {}

  absl::Status Prepare() {
    if (options_.head() == v1::HEAD_UNSPECIFIED) options_.set_head(v1::HEAD_FRONTIER);
    if (options_.learning_rate() == 0) options_.set_learning_rate(0.008);
    if (options_.start() == 0) options_.set_start(v1::START_RULE_RANDOM);
    if (options_.children() == 0) options_.set_children(v1::CHILD_RULE_LOWEST_DEGREE);
    if (options_.head() != v1::HEAD_FRONTIER) {
      GK_ASSIGN_OR_RETURN(const int window, FitWindow(corpus_, RuleOf(options_), options_.window(),
                                                      random_.Fork(kWindow)));
      options_.set_window(window);
    }
    auto network = NewFusedNetwork(DesignOf(options_));
    network->parameters().Randomize(random_.Fork(kWeights));
    trainer_.emplace(corpus_, DesignOf(options_), RuleOf(options_), std::move(network),
                     random_.Fork(kTraining), team_);
    return absl::OkStatus();
  }

  absl::StatusOr<double> Step(uint64_t step, double rate) override {
    return trainer_->Step(step, rate * options_.learning_rate());
  }
  absl::StatusOr<double> Validate() override {
    GK_ASSIGN_OR_RETURN(const Trainer::Validation validation, trainer_->Validate());
    entropy_ = validation.order_entropy;
    return validation.loss;
  }
  void KeepAsBest() override { trainer_->optimizer().KeepAverageAsBest(); }
  std::string Save() const override { return trainer_->optimizer().Save(); }
  absl::Status Restore(std::string_view saved) override {
    return trainer_->optimizer().Restore(saved);
  }

  absl::StatusOr<std::string> Export(v1::Manifest manifest) override {
    const Design design = DesignOf(options_);
    const std::shared_ptr<FusedNetwork> network = NewFusedNetwork(design);
    std::ranges::copy(trainer_->optimizer().best(), network->parameters().values().begin());
    manifest.set_network(NetworkName(design.head));
    *manifest.mutable_graphrnn()->mutable_options() = options_;
    std::vector<Outline> outlines;
    for (const int index : corpus_.training) outlines.push_back(corpus_.examples[index].outline);
    if (design.head == Head::kFrontier) RecordOutlines(outlines, *manifest.mutable_graphrnn());
    (*manifest.mutable_scores())["order_entropy"] = entropy_;
    std::vector<uint64_t> hashes;
    for (const Example& example : corpus_.examples) hashes.push_back(InvariantHash(example.graph));
    return WriteCheckpoint({manifest,
                            network->Source(),
                            network->parameters().Export(),
                            {{KnownGraphs::kFile, KnownGraphs(hashes).Serialize()}}});
  }

 private:
  TrainingHost& host_;
  v1::GraphRnnOptions options_;
  Random random_;
  Corpus corpus_;
  Team team_;
  std::optional<Trainer> trainer_;
  double entropy_ = 0;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Learner>> NewLearner(TrainingInput& input, TrainingHost& host) {
  auto learner = std::make_unique<GraphRnnLearner>(input, host);
  GK_RETURN_IF_ERROR(learner->Prepare());
  return learner;
}

}  // namespace graphkiln::graphrnn
