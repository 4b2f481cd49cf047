#include "client/formats/dot.h"

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "client/formats/labels.h"
#include "client/formats/text_file.h"

namespace graphkiln {
namespace {

// Graphviz expands both backslashes and entities in a label.
std::string Label(std::string_view text) {
  const std::string escaped = absl::StrReplaceAll(
      text, {{"\\", "\\\\"}, {"\"", "\\\""}, {"&", "&amp;"}, {"\n", "\\n"}, {"\r", "\\n"}});
  return absl::StrCat("label=\"", escaped, "\"");
}

std::string Names(const v1::Labels& labels, std::span<const uint32_t> codes) {
  return absl::StrJoin(codes, ", ",
                       [&](std::string* out, auto code) { *out += labels.names(code); });
}

}  // namespace

absl::Status AppendDot(const Graph& graph, std::string& out) {
  out += graph.directed() ? "digraph {\n" : "graph {\n";
  if (graph.has_label()) absl::StrAppend(&out, "  ", Label(graph.label()), ";\n");
  LabelCursor node_labels(graph.node_labels());
  for (uint32_t node = 0; node < graph.node_count(); ++node) {
    const std::string names = Names(graph.node_labels(), node_labels.Next());
    const std::string text = absl::StrCat(NodeId(graph, node), names.empty() ? "" : "\n", names);
    absl::StrAppend(&out, "  ", node, " [", Label(text), "];\n");
  }
  LabelCursor edge_labels(graph.edge_labels());
  for (int i = 0; i < EdgeCount(graph); ++i) {
    const auto [source, target] = EdgeAt(graph, i);
    // DOT's own `weight` steers the layout, and must be a whole number.
    std::string text = Names(graph.edge_labels(), edge_labels.Next());
    if (!graph.edge_weights().empty()) {
      AppendNumber(graph.edge_weights(i), text += text.empty() ? "" : "\n");
    }
    absl::StrAppend(&out, "  ", source, graph.directed() ? " -> " : " -- ", target,
                    text.empty() ? "" : " [" + Label(text) + "]", ";\n");
  }
  out += "}\n";
  return absl::OkStatus();
}

}  // namespace graphkiln
