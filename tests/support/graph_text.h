#pragma once

#include <string>

#include "absl/log/check.h"
#include "google/protobuf/text_format.h"
#include "models/graph/graph.h"

namespace graphkiln {

// From Protobuf's text format. A graph with ids needs no node_count.
inline Graph GraphOf(const std::string& text) {
  Graph graph;
  CHECK(google::protobuf::TextFormat::ParseFromString(text, &graph)) << text;
  if (graph.node_count() == 0) graph.set_node_count(graph.node_ids_size());
  return graph;
}

}  // namespace graphkiln
