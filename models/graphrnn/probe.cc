#include "models/graphrnn/probe.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_format.h"
#include "models/graph/status_macros.h"
#include "models/graphrnn/tokens.h"
#include "models/kernels/random.h"

namespace graphkiln::graphrnn {

absl::StatusOr<std::vector<float>> ProbeLogits(const Network& network, const Design& design) {
  const std::vector<int> graph_bounds = {0, 3, 8, 9, 13, 16};
  const int steps = graph_bounds.back();
  const TokenShape step_shape = StepShape(design);
  const TokenShape link_shape = LinkShape(design);
  Random random;
  std::vector<Token> step_tokens;
  std::vector<Token> link_tokens;
  std::vector<int> step_bounds = {0};
  std::vector<int> link_bounds = {0};
  for (int step = 0; step < steps; ++step) {
    for (int i = 0; i < std::min(step_shape.count, kFrontierStep.count); ++i) {
      step_tokens.push_back(random.Below(step_shape.vocabulary));
    }
    const int candidates = random.Below(6);
    for (int i = 0; i < candidates * link_shape.count; ++i) {
      link_tokens.push_back(random.Below(link_shape.vocabulary));
    }
    step_bounds.push_back(static_cast<int>(step_tokens.size()));
    link_bounds.push_back(link_bounds.back() + candidates);
  }

  Tape tape;
  const Runs graphs(graph_bounds);
  const Value state = tape.NewZeros(graphs.count(), network.state_width());
  GK_ASSIGN_OR_RETURN(const Network::StepOutput output,
                      network.Step(tape, step_tokens, Runs(step_bounds), graphs, state));
  GK_ASSIGN_OR_RETURN(const Value links,
                      network.Link(tape, link_tokens, Runs(link_bounds), output.rows));
  std::vector<float> logits;
  for (int step = 0; step < steps; ++step) {
    std::copy_n(output.logits.data[step], kStepChoices, std::back_inserter(logits));
  }
  for (int link = 0; link < links.rows; ++link) logits.push_back(*links.data[link]);
  if (!std::ranges::all_of(logits, [](float logit) { return std::isfinite(logit); })) {
    return absl::FailedPreconditionError("the model gives logits that are not finite");
  }
  return logits;
}

absl::Status CompareProbes(const std::vector<float>& fused, const std::vector<float>& script) {
  constexpr float kTolerance = 1e-4F;
  for (size_t i = 0; i < fused.size(); ++i) {
    if (std::abs(fused[i] - script[i]) > kTolerance * (1 + std::abs(script[i]))) {
      return absl::FailedPreconditionError(absl::StrFormat(
          "a fused logit is %g where the TorchScript gives %g", fused[i], script[i]));
    }
  }
  return absl::OkStatus();
}

}  // namespace graphkiln::graphrnn
