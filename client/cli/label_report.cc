#include "client/cli/label_report.h"

#include "absl/strings/str_format.h"
#include "client/formats/labels.h"

namespace graphkiln {

LabelReport::LabelReport(std::span<const Graph> graphs) {
  for (int position = 0; const Graph& graph : graphs) {
    const std::string prefix = graphs.size() > 1 ? absl::StrCat(position++, "/") : "";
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
  std::vector<uint32_t> answer;
  LabelCursor answers(response.labels());
  for (const std::string& id : response.ids()) {
    answer.clear();
    for (const uint32_t code : answers.Next()) answer.push_back(own_codes[code]);
    const auto truth = truths_.find(id);
    if (truth != truths_.end()) tallies_[truth->second.split].Add(truth->second.labels, answer);
  }
}

std::vector<std::string> LabelReport::Lines() const {
  constexpr std::array kSplitNames = {"other", "train", "val", "test"};
  std::vector<std::string> lines;
  for (const int split :
       {v1::SPLIT_TRAIN, v1::SPLIT_VALIDATION, v1::SPLIT_TEST, v1::SPLIT_UNSPECIFIED}) {
    const LabelTally& tally = tallies_[split];
    if (tally.nodes() == 0) continue;
    lines.push_back(absl::StrFormat("%s %.4f, macro F1 %.4f on %d %s nodes",
                                    multi_label_ ? "micro F1" : "accuracy", tally.MicroF1(),
                                    tally.MacroF1(), tally.nodes(),
                                    has_splits_ ? kSplitNames[split] : "labelled"));
  }
  return lines;
}

}  // namespace graphkiln
