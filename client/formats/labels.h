// Builds and walks a Labels message, an item at a time.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "models/graph/graph.h"

namespace graphkiln {

class LabelBuilder {
 public:
  // Begins the next node or edge, which has no label yet.
  void StartItem() { labels_.add_counts(0); }
  // Gives the current item a label.
  void Add(std::string_view name);

  bool empty() const { return labels_.codes().empty(); }
  v1::Labels Finish() &&;

 private:
  v1::Labels labels_;
  absl::flat_hash_map<std::string, uint32_t> codes_;
};

class LabelCursor {
 public:
  // `labels` must outlive the cursor.
  explicit LabelCursor(const v1::Labels& labels)
      : codes_(labels.codes()), counts_(labels.counts()) {}

  // The next item's codes, which are none if the graph has no such labels.
  std::span<const uint32_t> Next();

 private:
  std::span<const uint32_t> codes_;
  std::span<const uint32_t> counts_;
};

}  // namespace graphkiln
