#include <utility>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "client/formats/labels.h"
#include "client/formats/node_link.h"
#include "client/formats/text_file.h"

namespace graphkiln {
namespace {

// Lines are put together as text, since a tree of messages for each is far slower.
std::string Quoted(std::string_view text) {
  std::string quoted = "\"";
  for (const unsigned char c : text) {
    if (c < ' ' || c == '"' || c == '\\') {
      absl::StrAppendFormat(&quoted, "\\u%04x", c);
    } else {
      quoted += c;
    }
  }
  return quoted + '"';
}

void AppendId(const Graph& graph, uint32_t node, std::string& out) {
  if (graph.node_ids().empty()) {
    AppendNumber(node, out);
  } else {
    out += Quoted(graph.node_ids(node));
  }
}

void AppendLabel(const v1::Labels& labels, std::span<const uint32_t> codes, std::string& out) {
  if (codes.empty()) return;
  const std::string names = absl::StrJoin(
      codes, ",", [&](std::string* to, uint32_t code) { *to += Quoted(labels.names(code)); });
  absl::StrAppend(&out, R"(,"label":)", codes.size() == 1 ? names : "[" + names + "]");
}

void AppendOwnAttributes(const Graph& graph, std::string& out) {
  std::vector<std::string> members;
  if (graph.has_label()) members.push_back(R"("label":)" + Quoted(graph.label()));
  if (graph.has_reward()) AppendNumber(graph.reward(), members.emplace_back(R"("reward":)"));
  if (graph.cut_short()) members.emplace_back(R"("cut_short":true)");
  out += absl::StrJoin(members, ",");
}

void AppendNodes(const Graph& graph, std::string& out) {
  LabelCursor labels(graph.node_labels());
  const v1::Features& features = graph.node_features();
  for (uint32_t node = 0; node < graph.node_count(); ++node) {
    out += node == 0 ? R"({"id":)" : R"(,{"id":)";
    AppendId(graph, node, out);
    AppendLabel(graph.node_labels(), labels.Next(), out);
    for (uint32_t column = 0; column < features.width(); ++column) {
      out += column == 0 ? R"(,"features":[)" : ",";
      AppendNumber(features.values(node * features.width() + column), out);
    }
    out += features.width() > 0 ? "]}" : "}";
  }
}

void AppendEdges(const Graph& graph, std::string& out) {
  LabelCursor labels(graph.edge_labels());
  for (int i = 0; i < EdgeCount(graph); ++i) {
    const auto [source, target] = EdgeAt(graph, i);
    out += i == 0 ? R"({"source":)" : R"(,{"source":)";
    AppendId(graph, source, out);
    out += R"(,"target":)";
    AppendId(graph, target, out);
    if (!graph.edge_weights().empty()) {
      out += R"(,"weight":)";
      AppendNumber(graph.edge_weights(i), out);
    }
    AppendLabel(graph.edge_labels(), labels.Next(), out);
    out += '}';
  }
}

class NodeLinkEncoder : public Encoder {
 public:
  absl::Status Add(const Graph& graph, std::string& out) override {
    if (++count_ == 1) return AppendNodeLink(graph, first_);
    if (count_ == 2) absl::StrAppend(&out, "[", std::exchange(first_, {}));
    return AppendNodeLink(graph, out += ',');
  }

  void Finish(std::string& out, Notes& /*notes*/) override {
    if (count_ == 0) out += '[';
    out += count_ == 1 ? first_ : "]\n";
  }

 private:
  uint64_t count_ = 0;
  std::string first_;  // Held back until it is known whether a list begins.
};

}  // namespace

absl::Status AppendNodeLink(const Graph& graph, std::string& out) {
  absl::StrAppend(&out, R"({"directed":)", graph.directed() ? "true" : "false",
                  R"(,"multigraph":false,"graph":{)");
  AppendOwnAttributes(graph, out);
  out += R"(},"nodes":[)";
  AppendNodes(graph, out);
  out += R"(],"edges":[)";
  AppendEdges(graph, out);
  out += "]}\n";
  return absl::OkStatus();
}

std::unique_ptr<Encoder> MakeNodeLinkEncoder() { return std::make_unique<NodeLinkEncoder>(); }

}  // namespace graphkiln
