// Compares a classifier's answers with the labels that the user's files give.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "graphkiln/v1/embedding.pb.h"
#include "models/graph/graph.h"
#include "models/graph/label_tally.h"

namespace graphkiln {

class LabelReport {
 public:
  // Nodes with no label don't count. If there are several graphs, an id is "POSITION/ID".
  explicit LabelReport(std::span<const Graph> graphs);

  void Add(const v1::ClassifyNodesResponse& response);

  // A sentence for each split that has answered nodes.
  std::vector<std::string> Lines() const;

 private:
  struct Truth {
    std::vector<uint32_t> labels;
    int split;
  };

  uint32_t CodeOf(const std::string& label);

  absl::flat_hash_map<std::string, uint32_t> codes_;
  absl::flat_hash_map<std::string, Truth> truths_;
  std::array<LabelTally, v1::Split_ARRAYSIZE> tallies_;
  bool has_splits_ = false;
  bool multi_label_ = false;
};

}  // namespace graphkiln
