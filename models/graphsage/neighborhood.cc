#include "models/graphsage/neighborhood.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace graphkiln::graphsage {
namespace {

Direction DirectionOf(Term term) {
  return term == Term::kReverse ? Direction::kOut : Direction::kIn;
}

void AddSelf(uint32_t node, BagList& bags) {
  bags.Add(node, 1);
  bags.Close();
}

}  // namespace

uint32_t NeighborPicker::Count(uint32_t node, Term term) const {
  return term == Term::kSelf ? 1 : graph_.Degree(node, DirectionOf(term));
}

void NeighborPicker::Pick(uint32_t node, Term term, uint32_t fan_out, const Random& chance,
                          BagList& bags) {
  if (term == Term::kSelf) {
    AddSelf(node, bags);
    return;
  }
  const Neighbors all = NeighborsOf(node, term);
  const bool sampled = fan_out != 0 && fan_out < all.size();
  if (!sampled && design_.mixing != Mixing::kLstm) {
    bags.items.insert(bags.items.end(), all.nodes.begin(), all.nodes.end());
    bags.weights.insert(bags.weights.end(), all.weights.begin(), all.weights.end());
    bags.weights.resize(bags.items.size(), 1);
    Finish(node, term, bags);
    return;
  }

  order_.resize(all.size());
  for (uint32_t i = 0; i < all.size(); ++i) order_[i].second = i;
  if (sampled) {
    SetKeys(all, chance.Fork(graph_.IdHash(node)).Fork(static_cast<int>(term)).Bits());
    std::ranges::nth_element(order_, order_.begin() + fan_out);
    order_.resize(fan_out);
  }
  SetKeys(all, /*salt=*/0);
  std::ranges::sort(order_);
  const float stands_for = static_cast<float>(all.size()) / static_cast<float>(order_.size());
  for (const auto& [key, i] : order_) bags.Add(all.nodes[i], all.weight(i) * stands_for);
  Finish(node, term, bags);
}

void NeighborPicker::Sample(uint32_t node, Term term, int fan_out, Random& random, BagList& bags) {
  if (term == Term::kSelf) {
    AddSelf(node, bags);
    return;
  }
  const Neighbors all = NeighborsOf(node, term);
  const int count = static_cast<int>(all.size());
  if (count >= fan_out) {
    // One from each of equal runs: no repeats, and no more work for a hub than for any other node.
    for (int run = 0, first = 0; run < fan_out; ++run) {
      const int end = static_cast<int>(int64_t{run + 1} * count / fan_out);
      const int i = first + random.Below(end - first);
      bags.Add(all.nodes[i], all.weight(i) * static_cast<float>(end - first));
      first = end;
    }
  } else if (count > 0) {
    // A neighbour that is drawn twice is gathered once, at twice the weight.
    draws_.assign(count, 0);
    for (int draw = 0; draw < fan_out; ++draw) ++draws_[random.Below(count)];
    const float share = static_cast<float>(count) / static_cast<float>(fan_out);
    for (int i = 0; i < count; ++i) {
      if (draws_[i] > 0) bags.Add(all.nodes[i], all.weight(i) * share * draws_[i]);
    }
  }
  if (design_.mixing == Mixing::kLstm) random.Shuffle(bags.open_items());  // It reads no weights.
  Finish(node, term, bags);
}

Neighbors NeighborPicker::NeighborsOf(uint32_t node, Term term) {
  Neighbors all = graph_.NeighborsOf(node, DirectionOf(term), scratch_);
  if (!weighted_) all.weights = {};
  return all;
}

void NeighborPicker::SetKeys(const Neighbors& neighbors, uint64_t salt) {
  for (auto& [key, i] : order_) key = Mix64(graph_.IdHash(neighbors.nodes[i]) ^ salt);
}

void NeighborPicker::Finish(uint32_t node, Term term, BagList& bags) {
  const bool symmetric = design_.mixing == Mixing::kSymmetric;
  if ((symmetric || design_.mixing == Mixing::kMeanWithSelf) && !HasLoop(node)) bags.Add(node, 1);
  const std::span<float> weights = bags.open_weights();
  met_negative_weight_ |= weighted_ && std::ranges::any_of(weights, [](float w) { return w < 0; });
  if (symmetric) {
    const float own = DegreeWithSelf(node, term);
    for (size_t i = 0; i < weights.size(); ++i) {
      const float degrees = own * DegreeWithSelf(bags.open_items()[i], term);
      weights[i] = degrees > 0 ? weights[i] / std::sqrt(degrees) : 0;
    }
  } else if (const double total = std::reduce(weights.begin(), weights.end(), 0.0); total > 0) {
    const auto scale = static_cast<float>(1 / total);
    for (float& weight : weights) weight *= scale;
  }
  bags.Close();
}

bool NeighborPicker::HasLoop(uint32_t node) const {
  return graph_.self_loops() > 0 && graph_.WeightOf(node, node).has_value();
}

float NeighborPicker::DegreeWithSelf(uint32_t node, Term term) const {
  const float degree = weighted_ ? graph_.Strength(node, DirectionOf(term)) : Count(node, term);
  return HasLoop(node) ? degree : degree + 1;
}

}  // namespace graphkiln::graphsage
