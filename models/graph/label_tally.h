// Picks a node's labels from its probabilities, and scores such answers.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

namespace graphkiln {

// The likeliest label and, with a threshold, every other that reaches it, the likeliest first.
inline void ChooseLabels(std::span<const float> chances, std::optional<float> threshold,
                         std::vector<uint32_t>& chosen) {
  chosen.assign(1, std::ranges::max_element(chances) - chances.begin());
  for (uint32_t label = 0; threshold && label < chances.size(); ++label) {
    if (label != chosen.front() && chances[label] >= *threshold) chosen.push_back(label);
  }
  if (chosen.size() < 3) return;
  std::ranges::stable_sort(chosen, std::greater(), [&](uint32_t label) { return chances[label]; });
}

class LabelTally {
 public:
  void Add(std::span<const uint32_t> truth, std::span<const uint32_t> answer) {
    ++nodes_;
    for (const uint32_t label : truth) Mention(label, false);
    for (const uint32_t label : answer) Mention(label, std::ranges::count(truth, label) > 0);
  }

  uint64_t nodes() const { return nodes_; }

  // With one label for each node, this is the accuracy.
  double MicroF1() const { return all_.F1(); }

  // The mean over the labels that the nodes have or were given, as in scikit-learn.
  double MacroF1() const {
    double sum = 0;
    int labels = 0;
    for (const Counts& counts : by_label_) {
      if (counts.mentions == 0) continue;
      sum += counts.F1();
      ++labels;
    }
    return sum / labels;
  }

 private:
  struct Counts {
    double hits = 0;
    double mentions = 0;  // In the truth, and in the answers.

    double F1() const { return 2 * hits / mentions; }
  };

  void Mention(uint32_t label, bool hit) {
    if (label >= by_label_.size()) by_label_.resize(label + 1);
    for (Counts* counts : {&by_label_[label], &all_}) {
      counts->hits += hit;
      ++counts->mentions;
    }
  }

  uint64_t nodes_ = 0;
  Counts all_;
  std::vector<Counts> by_label_;
};

}  // namespace graphkiln
