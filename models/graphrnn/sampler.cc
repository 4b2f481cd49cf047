#include "models/graphrnn/sampler.h"

#include <algorithm>

#include "models/graph/status_macros.h"
#include "models/graphrnn/tokens.h"

namespace graphkiln::graphrnn {
namespace {

// Candidates scored beyond a link are wasted, and links tend to come close together. So the
// lookahead starts short after each, and grows while there is none.
constexpr int kFirstLookahead = 2;
constexpr int kLookaheadGrowth = 3;
constexpr int kLongestLookahead = 64;

constexpr int kLinksPerAdvance = 1024;

// The inputs of one call to the network. Each thread keeps one, so that sampling doesn't allocate.
class Batch {
 public:
  absl::Status TakeSteps(const Network& network, std::span<Sample* const> samples) {
    if (!Select(samples, /*in_row=*/false)) return absl::OkStatus();
    const Value state = tape_.NewValue(size(), network.state_width());
    Token* tokens = RoomFor(size() * StepShape(design()).count);
    for (int i = 0; i < size(); ++i) {
      Sample& sample = *members_[i];
      sample.state.resize(state.width);
      std::ranges::copy(sample.state, state.data[i]);
      bounds_.push_back(bounds_.back() + WriteStepTokens(sample.builder, tokens + bounds_.back()));
    }
    while (one_each_.size() < bounds_.size()) one_each_.push_back(one_each_.size());
    GK_ASSIGN_OR_RETURN(
        const Network::StepOutput output,
        network.Step(tape_, tokens_, Runs(bounds_), Runs(one_each_).Subrange(0, size()), state));
    for (int i = 0; i < size(); ++i) {
      Sample& sample = *members_[i];
      std::copy_n(state.data[i], state.width, sample.state.begin());
      sample.row.assign(output.rows.data[i], output.rows.data[i] + output.rows.width);
      sample.lookahead = kFirstLookahead;
      Builder& builder = sample.builder;
      builder.ApplyStep(sample.dice.ChooseStep(output.logits.data[i], builder.OfferStep()));
    }
    return absl::OkStatus();
  }

  // Returns how many candidates it scored.
  absl::StatusOr<int> ChooseLinks(const Network& network, std::span<Sample* const> samples) {
    if (!Select(samples, /*in_row=*/true)) return 0;
    const bool recur = LinksRecur(design());
    const int tokens_each = LinkShape(design()).count;
    const Value rows = tape_.NewValue(size(), members_[0]->row.size());
    Token* tokens = RoomFor(size() * kLongestLookahead * tokens_each);
    for (int i = 0; i < size(); ++i) {
      const Sample& sample = *members_[i];
      const int count = recur ? 1 : std::min(sample.lookahead, sample.builder.candidates());
      std::ranges::copy(sample.row, rows.data[i]);
      WriteLinkTokens(sample.builder, 0, count, tokens + bounds_.back() * tokens_each);
      bounds_.push_back(bounds_.back() + count);
    }
    const Runs runs(bounds_);
    GK_ASSIGN_OR_RETURN(const Value logits, network.Link(tape_, tokens_, runs, rows));
    for (int i = 0; i < size(); ++i) {
      if (recur) std::copy_n(rows.data[i], rows.width, members_[i]->row.begin());
      ChooseUpToFirstLink(*members_[i], logits.Rows(runs.start(i), runs.size(i)));
    }
    return runs.total();
  }

 private:
  static void ChooseUpToFirstLink(Sample& sample, const Value& logits) {
    Builder& builder = sample.builder;
    for (int ahead = 0; ahead < logits.rows; ++ahead) {
      if (sample.dice.ChooseLink(*logits.data[ahead], builder.AllowedLinks(ahead)) == kLink) {
        builder.Link(ahead);
        sample.lookahead = kFirstLookahead;
        return;
      }
    }
    builder.Skip(logits.rows);
    sample.lookahead = std::min(sample.lookahead * kLookaheadGrowth, kLongestLookahead);
  }

  // Starts a new batch, and says whether anything is in it.
  bool Select(std::span<Sample* const> samples, bool in_row) {
    tape_.Unwind();
    bounds_.assign(1, 0);
    members_.clear();
    for (Sample* sample : samples) {
      if ((sample->builder.candidates() > 0) == in_row) members_.push_back(sample);
    }
    return !members_.empty();
  }

  Token* RoomFor(size_t tokens) {
    if (tokens_.size() < tokens) tokens_.resize(tokens);
    return tokens_.data();
  }

  int size() const { return static_cast<int>(members_.size()); }
  const Design& design() const { return members_[0]->builder.design(); }

  Tape tape_;
  std::vector<Sample*> members_;
  std::vector<Token> tokens_;
  std::vector<int> bounds_;
  std::vector<int> one_each_;  // 0, 1, 2, ...
};

}  // namespace

absl::Status AdvanceSamples(const Network& network, std::span<Sample* const> samples) {
  thread_local Batch batch;
  GK_RETURN_IF_ERROR(batch.TakeSteps(network, samples));
  for (int scored = 0; scored < kLinksPerAdvance;) {
    GK_ASSIGN_OR_RETURN(const int count, batch.ChooseLinks(network, samples));
    if (count == 0) break;
    scored += count;
  }
  return absl::OkStatus();
}

Graph ToGraph(const Builder& builder) {
  const GrowingGraph& built = builder.graph();
  Graph graph;
  graph.set_node_count(built.node_count());
  graph.set_cut_short(builder.cut_short());
  auto& ends = *graph.mutable_edges();
  ends.Reserve(2 * built.edge_count());
  for (int h = 0; h < 2 * built.edge_count(); ++h) ends.AddAlreadyReserved(built.half(h).to);
  return graph;
}

}  // namespace graphkiln::graphrnn
