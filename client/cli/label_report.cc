#include "client/cli/label_report.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "client/formats/labels.h"

namespace graphkiln {

LabelReport::LabelReport(std::span<const Graph> graphs) {
  for (const Graph& graph : graphs) {
    const std::string prefix = graphs.size() > 1 ? absl::StrCat(&graph - graphs.data(), "/") : "";
    has_splits_ = has_splits_ || !graph.node_splits().empty();
    LabelCursor labels(graph.node_labels());
    for (uint32_t node = 0; node < graph.node_count(); ++node) {
      Truth truth{.split = graph.node_splits().empty() ? 0 : graph.node_splits(node)};
      for (const uint32_t code : labels.Next()) {
        truth.labels.push_back(CodeOf(graph.node_labels().names(code)));
      }
      multi_label_ = multi_label_ || truth.labels.size() > 1;
      if (!truth.labels.empty()) truths_[prefix + NodeId(graph, node)] = std::move(truth);
    }
  }
}

uint32_t LabelReport::CodeOf(const std::string& label) {
  return codes_.try_emplace(label, codes_.size()).first->second;
}

void LabelReport::Add(const v1::ClassifyNodesResponse& response) {
  if (truths_.empty()) return;
  multi_label_ = multi_label_ || !response.labels().counts().empty();
  std::vector<uint32_t> own_codes;
  for (const std::string& name : response.labels().names()) own_codes.push_back(CodeOf(name));
  LabelCursor answers(response.labels());
  for (const std::string& id : response.ids()) {
    const std::span<const uint32_t> answer = answers.Next();
    const auto found = truths_.find(id);
    if (found == truths_.end()) continue;
    const Truth& truth = found->second;
    Tally& tally = tallies_[truth.split];
    ++tally.nodes;
    tally.by_label.resize(codes_.size());
    for (const uint32_t label : truth.labels) ++tally.by_label[label].mentions;
    for (const uint32_t code : answer) {
      Counts& counts = tally.by_label[own_codes[code]];
      ++counts.mentions;
      counts.hits += std::ranges::count(truth.labels, own_codes[code]);
    }
  }
}

std::vector<std::string> LabelReport::Lines() const {
  constexpr std::array kSplitNames = {"other", "train", "val", "test"};
  const auto f1 = [](const Counts& counts) { return 2.0 * counts.hits / counts.mentions; };
  std::vector<std::string> lines;
  for (const int split :
       {v1::SPLIT_TRAIN, v1::SPLIT_VALIDATION, v1::SPLIT_TEST, v1::SPLIT_UNSPECIFIED}) {
    const Tally& tally = tallies_[split];
    if (tally.nodes == 0) continue;
    Counts all;
    double sum_of_f1 = 0;
    int labels = 0;
    for (const Counts& counts : tally.by_label) {
      if (counts.mentions == 0) continue;
      all.hits += counts.hits;
      all.mentions += counts.mentions;
      sum_of_f1 += f1(counts);
      ++labels;
    }
    // With one label for each node, micro F1 is the accuracy.
    lines.push_back(absl::StrFormat(
        "%s %.4f, macro F1 %.4f on %d %s nodes", multi_label_ ? "micro F1" : "accuracy", f1(all),
        sum_of_f1 / labels, tally.nodes, has_splits_ ? kSplitNames[split] : "labelled"));
  }
  return lines;
}

}  // namespace graphkiln
