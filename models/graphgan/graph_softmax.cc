#include "models/graphgan/graph_softmax.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "models/kernels/tables.h"

namespace graphkiln::graphgan {
namespace {

// A smaller step would be lost in rounding. Most of a hub's choices get one.
constexpr float kLeastStep = 1e-7F;

}  // namespace

void GraphSoftmax::SetRoot(uint32_t root) {
  tree_.Reset(root);
  fork_at_place_.clear();
  forks_.clear();
  choices_.clear();
  totals_.clear();
  credits_.clear();
}

GraphSoftmax::Fork& GraphSoftmax::ForkAt(uint32_t place) {
  const auto [entry, is_new] = fork_at_place_.try_emplace(place, forks_.size());
  if (!is_new) return forks_[entry->second];
  tree_.Reveal(place);
  const uint32_t first = choices_.size();
  const std::span<const uint32_t> children = tree_.children(place);
  choices_.insert(choices_.end(), children.begin(), children.end());
  if (place != 0) choices_.push_back(tree_.node(tree_.parent(place)));
  credits_.resize(choices_.size());

  const uint32_t count = choices_.size() - first;
  scratch_.resize(count);
  kernels::Dots(vectors_[tree_.node(place)], vectors_, std::span(choices_).subspan(first),
                vectors_.stride, scratch_.data());
  const float highest = std::ranges::max(scratch_);
  double total = 0;
  for (const float logit : scratch_) totals_.push_back(total += std::exp(logit - highest));
  return forks_.emplace_back(place, first, count);
}

double GraphSoftmax::Chance(const Fork& fork, uint32_t choice) const {
  const double* totals = &totals_[fork.first];
  return (totals[choice] - (choice == 0 ? 0 : totals[choice - 1])) / totals[fork.count - 1];
}

void GraphSoftmax::Move(Walk& walk, Random& random, int64_t effort) {
  if (!tree_.Reveal(walk.place, effort)) return;
  const Fork& fork = ForkAt(walk.place);
  const std::span totals(&totals_[fork.first], fork.count);
  const uint32_t choice =
      std::upper_bound(totals.begin(), totals.end() - 1, random.Uniform() * totals.back()) -
      totals.begin();
  walk.done = choice == tree_.children(walk.place).size();
  if (!walk.done) walk.place = tree_.first_child(walk.place) + choice;
}

uint32_t GraphSoftmax::Draw(Random& random) {
  Walk walk;
  while (!walk.done) Move(walk, random);
  return walk.place;
}

void GraphSoftmax::Retrace(uint32_t place, auto visit) {
  Fork& last = ForkAt(place);
  visit(last, last.count - 1);
  for (; place != 0; place = tree_.parent(place)) {
    const uint32_t parent = tree_.parent(place);
    visit(ForkAt(parent), place - tree_.first_child(parent));
  }
}

double GraphSoftmax::Probability(uint32_t place) {
  double probability = 1;
  Retrace(place, [&](const Fork& fork, uint32_t choice) { probability *= Chance(fork, choice); });
  return probability;
}

void GraphSoftmax::Credit(uint32_t place, float weight) {
  Retrace(place, [&](Fork& fork, uint32_t choice) {
    fork.credit += weight;
    credits_[fork.first + choice] += weight;
  });
}

void GraphSoftmax::Ascend(kernels::Rows rows) {
  const int width = vectors_.stride;
  for (const Fork& fork : forks_) {
    const uint32_t here = tree_.node(fork.place);
    scratch_.assign(width, 0);
    for (uint32_t choice = 0; choice < fork.count; ++choice) {
      const float step = credits_[fork.first + choice] - fork.credit * Chance(fork, choice);
      if (std::abs(step) < kLeastStep) continue;
      const uint32_t there = choices_[fork.first + choice];
      kernels::AddScaled(step, vectors_[there], scratch_.data(), width);
      kernels::AddScaled(step, vectors_[here], rows[there], width);
    }
    kernels::AddScaled(1, scratch_.data(), rows[here], width);
  }
}

void RewardsToAdvantages(std::span<float> rewards) {
  if (rewards.size() < 2) return;
  const float total = std::reduce(rewards.begin(), rewards.end());
  for (float& reward : rewards) reward -= (total - reward) / (rewards.size() - 1);
}

}  // namespace graphkiln::graphgan
