#include "models/evaluation/input.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "models/graph/clean.h"
#include "models/graph/status_macros.h"

namespace graphkiln {
namespace {

constexpr uint64_t kMaxNodesAndEdges = 50'000'000;
constexpr uint64_t kMaxGraphNodes = 100'000;
constexpr uint64_t kMaxGraphEdges = 1'000'000;
constexpr uint64_t kMaxSpectrumNodes = 6'000;

auto Named(const EvaluationSets& sets) {
  return std::array{std::pair("reference", sets.reference), std::pair("generated", sets.generated),
                    std::pair("training", sets.training)};
}

struct Remark {
  bool (*applies)(const Graph&);
  std::string_view text;
};

constexpr auto kRemarks = std::to_array<Remark>({
    {[](const Graph& graph) { return !graph.edge_weights().empty(); },
     "have weights, which are ignored"},
    {[](const Graph& graph) { return graph.node_features().width() > kMaxComparedColumns; },
     "have more columns of features than the 64 that are compared"},
    {[](const Graph& graph) { return CountSelfLoops(graph) > 0; },
     "have self-loops, which are ignored"},
    {[](const Graph& graph) { return graph.node_count() == 0; },
     "have no node; MMD treats each as one isolated node"},
    {[](const Graph& graph) { return graph.cut_short(); },
     "were cut short at the limit on a sample's size"},
});

// Attributes, which can be compared only between sets that both have them.
constexpr auto kAttributes = std::to_array<Remark>({
    {[](const Graph& graph) { return graph.directed(); }, "direction"},
    {[](const Graph& graph) { return !graph.node_labels().codes().empty(); }, "node labels"},
    {[](const Graph& graph) { return !graph.edge_labels().codes().empty(); }, "edge labels"},
    {[](const Graph& graph) { return graph.has_label(); }, "graph labels"},
    {[](const Graph& graph) { return graph.node_features().width() > 0; }, "node features"},
});

}  // namespace

void SetSize::Add(const Graph& graph) {
  ++graphs;
  nodes_and_edges += graph.node_count() + EdgeCount(graph);
  max_nodes = std::max<uint64_t>(max_nodes, graph.node_count());
  max_edges = std::max<uint64_t>(max_edges, EdgeCount(graph));
}

absl::Status CheckSetSize(std::string_view name, const SetSize& size,
                          const EvaluationOptions& options) {
  if (size.graphs == 0) {
    return absl::InvalidArgumentError(absl::StrCat(name, " has no graph: give at least one"));
  }
  const auto check = [&](uint64_t value, uint64_t limit, std::string_view what,
                         std::string_view remedy) {
    if (value <= limit) return absl::OkStatus();
    return absl::InvalidArgumentError(
        absl::StrFormat("%s has %d %s, and the limit is %d: %s", name, value, what, limit, remedy));
  };
  constexpr std::string_view kFewer = "evaluate fewer graphs";
  constexpr std::string_view kSmaller = "evaluate smaller graphs";
  GK_RETURN_IF_ERROR(check(size.graphs, kMaxEvaluatedGraphs, "graphs", kFewer));
  GK_RETURN_IF_ERROR(check(size.max_nodes, kMaxGraphNodes, "nodes in one graph", kSmaller));
  GK_RETURN_IF_ERROR(check(size.max_edges, kMaxGraphEdges, "edges in one graph", kSmaller));
  GK_RETURN_IF_ERROR(check(size.nodes_and_edges, kMaxNodesAndEdges, "nodes and edges", kFewer));
  if (options.skip_spectra) return absl::OkStatus();
  return check(size.max_nodes, kMaxSpectrumNodes, "nodes in one graph",
               "set skip_spectra to evaluate larger graphs without their spectra");
}

absl::Status CheckOptions(const EvaluationOptions& options) {
  if (v1::Kernel_IsValid(options.kernel)) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("kernel is ", options.kernel, ": use KERNEL_EMD or KERNEL_TV"));
}

absl::Status CheckInput(const EvaluationSets& sets, const EvaluationOptions& options) {
  GK_RETURN_IF_ERROR(CheckOptions(options));
  for (const auto& [name, graphs] : Named(sets)) {
    if (graphs.empty() && std::string_view(name) == "training") continue;
    GK_RETURN_IF_ERROR(CheckSetSize(name, SetSize(graphs), options));
  }
  return absl::OkStatus();
}

Aspects IdentityOf(const EvaluationSets& sets) {
  const Aspects generated = Aspects::Of(sets.generated);
  if (!sets.training.empty()) return generated & Aspects::Of(sets.training);
  return sets.training_hashes.empty() ? generated & Aspects::Of(sets.reference) : generated;
}

std::vector<std::string> InputNotes(const EvaluationSets& sets) {
  std::vector<std::string> notes;
  for (const auto& [applies, text] : kAttributes) {
    std::vector<std::string_view> with;
    std::vector<std::string_view> without;
    for (const auto& [name, graphs] : Named(sets)) {
      if (!graphs.empty())
        (std::ranges::any_of(graphs, applies) ? with : without).emplace_back(name);
    }
    if (with.empty() || without.empty()) continue;
    notes.push_back(absl::StrFormat(
        "the %s graphs have %s and the %s graphs don't, so they are compared without",
        absl::StrJoin(with, " and "), text, absl::StrJoin(without, " and ")));
  }
  for (const auto& [name, graphs] : Named(sets)) {
    for (const auto& [applies, text] : kRemarks) {
      if (const auto count = std::ranges::count_if(graphs, applies); count > 0) {
        notes.push_back(absl::StrFormat("%d of %d %s graphs %s", count, graphs.size(), name, text));
      }
    }
  }
  if (sets.training.empty()) {
    notes.push_back(absl::StrFormat(
        "novelty is judged against %s; give the training set to see its own distance too",
        sets.training_hashes.empty() ? "the reference"
                                     : "the model's record of its training graphs"));
  }
  return notes;
}

}  // namespace graphkiln
