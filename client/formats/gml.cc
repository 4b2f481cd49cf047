#include "client/formats/gml.h"

#include <algorithm>
#include <bit>
#include <pugixml.hpp>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "client/formats/attributes.h"
#include "client/formats/labels.h"
#include "client/formats/text_file.h"
#include "models/graph/status_macros.h"

namespace graphkiln {
namespace {

// A string, with its quotes, has XML's entities, and so reads as an XML attribute.
std::string Unquote(std::string_view token) {
  if (!token.starts_with('"')) return std::string(token);
  if (absl::StrContains(token, '&')) {
    pugi::xml_document xml;
    if (xml.load_string(absl::StrCat("<a b=", token, "/>").c_str(), pugi::parse_escapes)) {
      return xml.first_child().first_attribute().value();
    }
  }
  return std::string(token.substr(1, token.size() - 2));
}

// GML is ASCII, so other characters go by their code points.
std::string Quote(std::string_view text) {
  std::string quoted = "\"";
  for (size_t i = 0; i < text.size();) {
    const unsigned char lead = text[i++];
    const int ones = std::countl_one(lead);
    uint32_t point = lead & 0x7f >> ones;
    for (int more = ones - 1; more > 0 && i < text.size(); --more) {
      point = point << 6 | (text[i++] & 0x3f);
    }
    if (point < ' ' || point > '~' || point == '"' || point == '&') {
      absl::StrAppend(&quoted, "&#", point, ";");
    } else {
      quoted += static_cast<char>(point);
    }
  }
  return quoted + '"';
}

// A file is a list of keys, each with a value or with another list in brackets.
class Parser {
 public:
  explicit Parser(std::string_view text) : text_(text) {}

  int64_t line() const { return LineAt(text_, at_); }

  absl::Status ReadFile(std::vector<AttributedGraph>& graphs) {
    Attributes ignored;  // Such as the program that wrote it.
    return ReadList("", ignored, [&](std::string_view key) {
      return key == "graph" ? ReadGraph(graphs.emplace_back()) : SkipList();
    });
  }

 private:
  static constexpr std::string_view kSpace = " \t\r\n";

  void Advance(size_t to) { at_ = std::min(to, text_.size()); }

  // Empty at the end, and for a string that isn't closed.
  std::string_view NextToken() {
    Advance(text_.find_first_not_of(kSpace, at_));
    while (text_.substr(at_).starts_with('#')) {
      Advance(text_.find_first_not_of(kSpace, text_.find_first_of("\r\n", at_)));
    }
    if (at_ == text_.size()) return {};
    const size_t start = at_;
    if (text_[start] == '"') {
      const size_t close = text_.find('"', start + 1);
      if (close != std::string_view::npos) at_ = close + 1;
    } else {
      Advance(std::max(start + 1, text_.find_first_of(" \t\r\n[]\"", start)));
    }
    return text_.substr(start, at_ - start);
  }

  static absl::Status CutOff() { return Invalid("a list or a string is never closed"); }

  absl::Status SkipList() {
    for (int64_t depth = 1; depth > 0;) {
      const std::string_view token = NextToken();
      if (token.empty()) return CutOff();
      depth += (token == "[") - (token == "]");
    }
    return absl::OkStatus();
  }

  absl::Status ReadList(std::string_view closer, Attributes& values,
                        absl::FunctionRef<absl::Status(std::string_view)> read_inner) {
    for (std::string_view key = NextToken(); key != closer; key = NextToken()) {
      if (key.empty()) return CutOff();
      if (!absl::ascii_isalpha(key[0]) && key[0] != '_') {
        return Invalid(Excerpt(key), " stands where GML needs a key");
      }
      const std::string_view value = NextToken();
      if (value.empty() || value == "]") return Invalid(Excerpt(key), " has no whole value");
      if (value == "[") {
        GK_RETURN_IF_ERROR(read_inner(key));
      } else if (!values.try_emplace(key, Unquote(value)).second) {
        values.try_emplace(absl::StrCat(key, " (repeated)"));
      }
    }
    return absl::OkStatus();
  }

  absl::Status SkipInner(std::string_view key, Attributes& attributes) {
    attributes.try_emplace(absl::StrCat(key, " [...]"));
    return SkipList();
  }

  absl::Status ReadItem(Attributes& attributes) {
    return ReadList("]", attributes, [&](auto key) { return SkipInner(key, attributes); });
  }

  static absl::Status Require(Attributes& attributes, const std::string& key, std::string& value) {
    const auto found = attributes.extract(key);
    if (found.empty()) return Invalid("the node or edge that ends here has no ", key);
    value = found.mapped();
    return absl::OkStatus();
  }

  absl::Status ReadGraph(AttributedGraph& graph) {
    return ReadList("]", graph.attributes, [&](std::string_view key) {
      if (key == "node") {
        auto& node = graph.nodes.emplace_back();
        GK_RETURN_IF_ERROR(ReadItem(node.attributes));
        return Require(node.attributes, "id", node.id);
      }
      if (key != "edge") return SkipInner(key, graph.attributes);
      auto& edge = graph.edges.emplace_back();
      GK_RETURN_IF_ERROR(ReadItem(edge.attributes));
      GK_RETURN_IF_ERROR(Require(edge.attributes, "source", edge.source));
      return Require(edge.attributes, "target", edge.target);
    });
  }

  std::string_view text_;
  size_t at_ = 0;
};

// By custom, a label that no other node has is the node's name.
void TakeNames(AttributedGraph& graph) {
  absl::flat_hash_set<std::string_view> seen;
  for (const auto& node : graph.nodes) {
    const auto label = node.attributes.find("label");
    if (label == node.attributes.end() || !seen.insert(label->second).second) return;
  }
  for (auto& node : graph.nodes) graph.names.push_back(node.attributes.extract("label").mapped());
}

}  // namespace

absl::Status ReadGml(std::string_view text, const ReadOptions& options, std::vector<Graph>& graphs,
                     Notes& notes) {
  Parser parser(text);
  std::vector<AttributedGraph> all;
  if (const absl::Status status = parser.ReadFile(all); !status.ok()) {
    return InContext(status, "line ", parser.line());
  }
  for (AttributedGraph& given : all) {
    given.attributes.erase("multigraph");
    if (const auto directed = given.attributes.extract("directed")) {
      given.directed = directed.mapped() == "1";
      if (!given.directed && directed.mapped() != "0") {
        return Invalid("directed is ", Excerpt(directed.mapped()), ", but must be 0 or 1");
      }
    }
    TakeNames(given);
    GK_ASSIGN_OR_RETURN(graphs.emplace_back(), BuildGraph(given, options, notes));
  }
  return absl::OkStatus();
}

absl::Status AppendGml(const Graph& graph, std::string& out) {
  absl::StrAppend(&out, "graph [\n  directed ", graph.directed() ? 1 : 0, "\n");
  if (graph.has_label()) absl::StrAppend(&out, "  label ", Quote(graph.label()), "\n");
  LabelCursor node_labels(graph.node_labels());
  for (uint32_t node = 0; node < graph.node_count(); ++node) {
    absl::StrAppend(&out, "  node [ id ", node, " label ", Quote(NodeId(graph, node)));
    for (const uint32_t code : node_labels.Next()) {
      absl::StrAppend(&out, " node_label ", Quote(graph.node_labels().names(code)));
    }
    out += " ]\n";
  }
  LabelCursor edge_labels(graph.edge_labels());
  for (int i = 0; i < EdgeCount(graph); ++i) {
    const auto [source, target] = EdgeAt(graph, i);
    absl::StrAppend(&out, "  edge [ source ", source, " target ", target);
    if (!graph.edge_weights().empty()) {
      std::string weight;
      AppendNumber(graph.edge_weights(i), weight);
      // A real number must have a point.
      const size_t end = std::min(weight.find('e'), weight.size());
      if (!absl::StrContains(weight, '.')) weight.insert(end, ".0");
      absl::StrAppend(&out, " weight ", weight);
    }
    for (const uint32_t code : edge_labels.Next()) {
      absl::StrAppend(&out, " label ", Quote(graph.edge_labels().names(code)));
    }
    out += " ]\n";
  }
  out += "]\n";
  return absl::OkStatus();
}

}  // namespace graphkiln
