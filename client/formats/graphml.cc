#include "client/formats/graphml.h"

#include <algorithm>
#include <pugixml.hpp>
#include <sstream>

#include "absl/strings/ascii.h"
#include "client/formats/attributes.h"
#include "client/formats/labels.h"
#include "client/formats/text_file.h"
#include "models/graph/status_macros.h"

namespace graphkiln {
namespace {

class Reader {
 public:
  Reader(std::string_view text, pugi::xml_node root) : text_(text) {
    for (const pugi::xml_node key : root.children("key")) {
      const char* id = key.attribute("id").value();
      const char* name = key.attribute("attr.name").as_string(id);
      names_[id] = name;
      const pugi::xml_node value = key.child("default");
      const std::string_view kind = key.attribute("for").as_string("all");
      for (const char* other : {"graph", "node", "edge"}) {
        if (value && (kind == other || kind == "all")) defaults_[other][name] = value.text().get();
      }
    }
  }

  absl::Status Read(pugi::xml_node element, const ReadOptions& options, AttributedGraph& graph) {
    graph.directed = std::string_view(element.attribute("edgedefault").value()) == "directed";
    graph.attributes = AttributesOf(element);
    if (const auto hyperedge = element.child("hyperedge")) {
      return Refuse(hyperedge, "hyperedges aren't read");
    }
    for (const pugi::xml_node node : element.children("node")) {
      if (!node.attribute("id")) return Refuse(node, "a node needs an id");
      if (node.child("graph")) return Refuse(node, "nested graphs aren't read; ungroup the nodes");
      graph.nodes.push_back({node.attribute("id").value(), AttributesOf(node)});
    }
    const bool by_default = graph.directed;
    for (const pugi::xml_node edge : element.children("edge")) {
      const pugi::xml_attribute source = edge.attribute("source");
      const pugi::xml_attribute target = edge.attribute("target");
      if (!source || !target) return Refuse(edge, "an edge needs a source and a target");
      const bool directed = edge.attribute("directed").as_bool(by_default);
      if (graph.edges.empty()) graph.directed = directed;
      if (directed != graph.directed && !options.directed) {
        return Refuse(edge, "only some edges are directed; give --directed or --undirected");
      }
      graph.edges.push_back({source.value(), target.value(), AttributesOf(edge)});
    }
    return absl::OkStatus();
  }

 private:
  absl::Status Refuse(pugi::xml_node element, std::string_view cause) const {
    return Invalid("line ", LineAt(text_, element.offset_debug()), ": ", cause);
  }

  Attributes AttributesOf(pugi::xml_node element) {
    Attributes attributes = defaults_[element.name()];
    for (const pugi::xml_node data : element.children("data")) {
      const char* key = data.attribute("key").value();
      attributes[names_.try_emplace(key, key).first->second] = data.text().get();
    }
    return attributes;
  }

  std::string_view text_;
  absl::btree_map<std::string, std::string> names_;    // By the key's id.
  absl::btree_map<std::string, Attributes> defaults_;  // By the kind of element.
};

absl::Status CheckXmlText(std::string_view text) {
  const auto forbidden = [](unsigned char c) { return c < ' ' && c != '\t' && c != '\n'; };
  if (std::ranges::none_of(text, forbidden)) return absl::OkStatus();
  return Invalid("GraphML can't hold the control character in ", Excerpt(text), "; use .jsonl");
}

void AddKey(pugi::xml_node root, const char* id, const char* kind, const char* name,
            const char* type) {
  pugi::xml_node key = root.append_child("key");
  key.append_attribute("id") = id;
  key.append_attribute("for") = kind;
  key.append_attribute("attr.name") = name;
  key.append_attribute("attr.type") = type;
}

void AddData(pugi::xml_node element, const char* key, const std::string& value) {
  pugi::xml_node data = element.append_child("data");
  data.append_attribute("key") = key;
  data.text() = value.c_str();
}

void AddItems(const Graph& graph, pugi::xml_node element) {
  LabelCursor node_labels(graph.node_labels());
  for (uint32_t i = 0; i < graph.node_count(); ++i) {
    pugi::xml_node node = element.append_child("node");
    node.append_attribute("id") = NodeId(graph, i).c_str();
    for (const auto code : node_labels.Next()) AddData(node, "n", graph.node_labels().names(code));
  }
  LabelCursor edge_labels(graph.edge_labels());
  for (int i = 0; i < EdgeCount(graph); ++i) {
    pugi::xml_node edge = element.append_child("edge");
    edge.append_attribute("source") = NodeId(graph, EdgeAt(graph, i).source).c_str();
    edge.append_attribute("target") = NodeId(graph, EdgeAt(graph, i).target).c_str();
    for (const auto code : edge_labels.Next()) AddData(edge, "e", graph.edge_labels().names(code));
    if (graph.edge_weights().empty()) continue;
    std::string weight;
    AppendNumber(graph.edge_weights(i), weight);
    AddData(edge, "w", weight);
  }
}

}  // namespace

absl::Status ReadGraphMl(std::string_view text, const ReadOptions& options,
                         std::vector<Graph>& graphs, Notes& notes) {
  pugi::xml_document xml;
  const pugi::xml_parse_result result =
      xml.load_buffer(text.data(), text.size(), pugi::parse_default | pugi::parse_ws_pcdata_single,
                      pugi::encoding_utf8);
  if (!result) {
    return Invalid("line ", LineAt(text, result.offset),
                   ": the XML is cut off or garbled: ", result.description());
  }
  const pugi::xml_node root = xml.child("graphml");
  if (!root) return Invalid("it has no <graphml> element");
  Reader reader(text, root);
  for (const pugi::xml_node element : root.children("graph")) {
    AttributedGraph given;
    GK_RETURN_IF_ERROR(reader.Read(element, options, given));
    GK_ASSIGN_OR_RETURN(graphs.emplace_back(), BuildGraph(given, options, notes));
  }
  return absl::OkStatus();
}

absl::Status AppendGraphMl(const Graph& graph, std::string& out) {
  GK_RETURN_IF_ERROR(CheckXmlText(graph.label()));
  for (const auto* texts :
       {&graph.node_ids(), &graph.node_labels().names(), &graph.edge_labels().names()}) {
    for (const std::string& text : *texts) GK_RETURN_IF_ERROR(CheckXmlText(text));
  }
  pugi::xml_document xml;
  pugi::xml_node root = xml.append_child("graphml");
  root.append_attribute("xmlns") = "http://graphml.graphdrawing.org/xmlns";
  if (graph.has_label()) AddKey(root, "g", "graph", "label", "string");
  if (graph.has_node_labels()) AddKey(root, "n", "node", "label", "string");
  if (graph.has_edge_labels()) AddKey(root, "e", "edge", "label", "string");
  if (!graph.edge_weights().empty()) AddKey(root, "w", "edge", "weight", "double");
  pugi::xml_node element = root.append_child("graph");
  element.append_attribute("edgedefault") = graph.directed() ? "directed" : "undirected";
  if (graph.has_label()) AddData(element, "g", graph.label());
  AddItems(graph, element);
  std::ostringstream stream;
  xml.save(stream, "  ");
  out += stream.view();
  return absl::OkStatus();
}

}  // namespace graphkiln
