#include "models/graphrnn/teacher.h"

#include <utility>

#include "models/graphrnn/tokens.h"

namespace graphkiln::graphrnn {

int Thinning::Weigh(bool related, int peers) {
  if (per_row_ == 0 || peers <= per_row_) return 1;
  const int weight = 1 + peers / per_row_;
  double& credit = credit_[related];
  credit += 1.0 / weight;
  if (credit < 1) return 0;
  credit -= 1;
  return weight;
}

Teacher::Teacher(const Adjacency& graph, Order order, const Design& design, const Outline& outline,
                 Thinning thinning)
    : graph_(graph),
      order_(std::move(order)),
      thinning_(LinksRecur(design) ? Thinning() : thinning),
      workspace_(graph.node_count(), graph.edge_count()),
      builder_(design, outline, workspace_.storage()),
      wanted_by_(graph.node_count(), kNone) {}

void Teacher::TeachAll(Transcript& transcript) {
  while (!done()) TeachStep(transcript);
  transcript.EndRun();
}

void Teacher::TeachStep(Transcript& transcript) {
  std::vector<Token>& tokens = transcript.step_tokens;
  const size_t start = tokens.size();
  tokens.resize(start + StepShape(builder_.design()).count);
  tokens.resize(start + WriteStepTokens(builder_, &tokens[start]));
  transcript.step_token_bounds.push_back(static_cast<int>(tokens.size()));

  const StepChoice choice = PrepareStep();
  transcript.steps.push_back({choice, builder_.OfferStep()});
  builder_.ApplyStep(choice);
  TeachRow(transcript);
  transcript.link_bounds.push_back(static_cast<int>(transcript.links.size()));
}

StepChoice Teacher::PrepareStep() {
  const int row = builder_.graph().node_count();
  if (row == graph_.node_count()) return kEnd;
  StepChoice choice = kNewComponent;
  for (const int neighbor : graph_.neighbors(order_.nodes[row])) {
    const int position = order_.positions[neighbor];
    wanted_by_[position] = row;
    if (position < row) choice = kContinue;
  }
  return choice;
}

void Teacher::TeachRow(Transcript& transcript) {
  const int row = builder_.graph().newest();
  const int width = builder_.candidates();
  const int tokens_each = LinkShape(builder_.design()).count;
  const auto append = [&](int ahead, LinkChoice choice, int weight) {
    if (weight == 0 || builder_.AllowedLinks(ahead) == Only(choice)) return;
    std::vector<Token>& tokens = transcript.link_tokens;
    tokens.resize(tokens.size() + tokens_each);
    WriteLinkTokens(builder_, ahead, 1, &tokens[tokens.size() - tokens_each]);
    transcript.links.push_back({choice, static_cast<float>(weight)});
  };
  for (int ahead = 0; builder_.candidates() > 0;) {
    if (ahead == builder_.candidates()) {
      builder_.Skip(ahead);
    } else if (const int candidate = builder_.Candidate(ahead); wanted_by_[candidate] == row) {
      append(ahead, kLink, 1);
      builder_.Link(std::exchange(ahead, 0));
    } else {
      append(ahead++, kSkip, WeighSkip(candidate, width));
    }
  }
}

int Teacher::WeighSkip(int candidate, int width) {
  const GrowingGraph& graph = builder_.graph();
  // The frontier head's search for a parent passes each node just once in the whole graph.
  if (builder_.design().head == Head::kFrontier && graph.node(graph.newest()).degree == 0) return 1;
  const bool related = graph.node(candidate).marks.related();
  return thinning_.Weigh(related, related ? graph.related_ahead() : width);
}

}  // namespace graphkiln::graphrnn
