#include "models/graphrnn/recipe.h"

#include <vector>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "models/graphrnn/limits.h"

namespace graphkiln::graphrnn {

absl::Status CheckOptions(const v1::GraphRnnOptions& options) {
  if (!v1::Head_IsValid(options.head()) || !v1::StartRule_IsValid(options.start()) ||
      !v1::ChildRule_IsValid(options.children())) {
    return absl::InvalidArgumentError(
        absl::StrFormat("graphrnn.head, start and children are %d, %d and %d, and this server "
                        "doesn't know them all",
                        options.head(), options.start(), options.children()));
  }
  if (options.window() > kMaxWindow) {
    return absl::InvalidArgumentError(
        absl::StrFormat("graphrnn.window is %d, and the limit is %d; the frontier head needs none",
                        options.window(), kMaxWindow));
  }
  const bool rate_is_sane = options.learning_rate() >= 0 && options.learning_rate() <= 1;
  if (!rate_is_sane) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "graphrnn.learning_rate is %g, but must be between 0 and 1", options.learning_rate()));
  }
  return absl::OkStatus();
}

std::string ListExtras(const v1::DataSummary& data) {
  std::vector<std::string_view> extras;
  if (data.node_labels()) extras.emplace_back("node labels");
  if (data.edge_labels()) extras.emplace_back("edge labels");
  if (data.graph_labels()) extras.emplace_back("graph labels");
  if (data.edge_weights()) extras.emplace_back("edge weights");
  if (data.node_features()) extras.emplace_back("node features");
  return absl::StrJoin(extras, ", ");
}

Design DesignOf(const v1::GraphRnnOptions& options) {
  const int window = static_cast<int>(options.window());
  if (options.head() == v1::HEAD_RNN) return {Head::kRnn, window};
  if (options.head() == v1::HEAD_MLP) return {Head::kMlp, window};
  return {};
}

std::string HeadName(Head head) {
  if (head == Head::kFrontier) return "frontier";
  return head == Head::kRnn ? "rnn" : "mlp";
}

}  // namespace graphkiln::graphrnn
