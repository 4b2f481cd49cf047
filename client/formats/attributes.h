// What GML and GraphML share: nodes and edges that carry named attributes.
#pragma once

#include <string>
#include <vector>

#include "absl/container/btree_map.h"
#include "client/formats/format.h"

namespace graphkiln {

using Attributes = absl::btree_map<std::string, std::string>;

struct AttributedGraph {
  struct Node {
    std::string id;
    Attributes attributes;
  };
  struct Link {
    std::string source;
    std::string target;
    Attributes attributes;
  };

  bool directed = false;
  Attributes attributes;
  std::vector<Node> nodes;
  std::vector<Link> edges;
  // If given, each node's id in the result. Edges still refer to Node::id.
  std::vector<std::string> names;
};

// Takes labels and weights from the attributes. A note names every other one.
absl::StatusOr<Graph> BuildGraph(const AttributedGraph& given, const ReadOptions& options,
                                 Notes& notes);

}  // namespace graphkiln
