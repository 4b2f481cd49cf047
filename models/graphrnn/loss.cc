#include "models/graphrnn/loss.h"

#include <cmath>
#include <span>

#include "models/graph/status_macros.h"
#include "models/graphrnn/dice.h"
#include "models/graphrnn/tokens.h"

namespace graphkiln::graphrnn {
namespace {

// A smaller gradient changes no weight, but would breed slow subnormal numbers.
float Flushed(double gradient) {
  return std::abs(gradient) < 1e-12 ? 0 : static_cast<float>(gradient);
}

double StepLoss(std::span<const Transcript::Step> steps, const Value& logits) {
  double loss = 0;
  for (int i = 0; i < logits.rows; ++i) {
    const auto probabilities = StepProbabilities(logits.data[i], steps[i].offer);
    loss -= std::log(probabilities[steps[i].choice]);
    for (int c = 0; logits.gradient.data && c < kStepChoices; ++c) {
      logits.gradient[i][c] = Flushed(probabilities[c] - (c == steps[i].choice));
    }
  }
  return loss;
}

double LinkLoss(std::span<const Transcript::Link> links, const Value& logits) {
  double loss = 0;
  for (int i = 0; i < logits.rows; ++i) {
    const float sign = links[i].choice == kLink ? -1 : 1;
    const float wrong = sign * *logits.data[i];  // The log-odds of the other choice.
    const float small = std::exp(-std::abs(wrong));
    const float softplus = small < 1e-3F ? small : std::log(1 + small);
    loss += links[i].weight * (std::max(wrong, 0.0F) + softplus);
    if (logits.gradient.data) {
      *logits.gradient[i] = Flushed(sign * links[i].weight * (wrong > 0 ? 1 : small) / (1 + small));
    }
  }
  return loss;
}

}  // namespace

absl::StatusOr<double> Loss(const Network& network, const Design& design,
                            const Transcript& transcript, const Value& state, Tape& tape) {
  const Tape::Mark before_steps = tape.mark();
  GK_ASSIGN_OR_RETURN(const Network::StepOutput steps,
                      network.Step(tape, transcript.step_tokens, Runs(transcript.step_token_bounds),
                                   Runs(transcript.step_bounds), state));
  double loss = StepLoss(transcript.steps, steps.logits);

  // A few rows at a time go forward and straight back, while they are in the cache.
  constexpr int kLinksAtOnce = 512;
  const Runs rows(transcript.link_bounds);
  const int tokens_each = LinkShape(design).count;
  for (int first = 0, end = 0; rows.start(first) < rows.total(); first = end) {
    const int start = rows.start(first);
    while (end < rows.count() && rows.start(end) < start + kLinksAtOnce) ++end;
    const Tape::Mark before_links = tape.mark();
    GK_ASSIGN_OR_RETURN(
        const Value logits,
        network.Link(tape,
                     std::span(transcript.link_tokens).subspan(size_t{1} * start * tokens_each),
                     rows.Subrange(first, end - first), steps.rows.Rows(first, end - first)));
    loss += LinkLoss(std::span(transcript.links).subspan(start), logits);
    tape.Unwind(before_links);
  }
  tape.Unwind(before_steps);
  return loss;
}

}  // namespace graphkiln::graphrnn
