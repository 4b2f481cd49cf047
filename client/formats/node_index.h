#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "models/graph/graph.h"
#include "models/graph/ids.h"

namespace graphkiln {

// Numbers ids in the order in which they first appear. An id must have no zero byte.
class NodeIndex {
 public:
  uint32_t size() const { return ids_.size(); }
  const std::string& id(uint32_t node) const { return ids_[node]; }

  std::optional<uint32_t> Find(std::string_view id) const;
  // The id's number, which is new if the id is.
  uint32_t Add(std::string_view id);

  // Appends the id's number to the graph's edges, by the next Flush at the latest. Look-ups in a
  // batch wait for memory together, which is several times faster.
  void AddEnd(std::string_view id, Graph& graph);
  void Flush(Graph& graph);

  // Sets the graph's node count, and its ids unless they are 0, 1, 2, ... in order.
  void MoveTo(Graph& graph) &&;
  // The same, but where the ids are 0..n-1 in any order, renumbers the edges' ends to match.
  void SortInto(Graph& graph) &&;

 private:
  std::vector<std::string> ids_;
  absl::flat_hash_map<uint64_t, uint32_t> short_ids_;  // Those that fit in the key itself.
  absl::flat_hash_map<std::string, uint32_t> long_ids_;
  std::string waiting_;  // The ids of a batch, end to end.
  std::vector<size_t> waiting_sizes_;
};

}  // namespace graphkiln
