#pragma once

#include <cstdint>
#include <iterator>
#include <numeric>
#include <span>
#include <vector>

#include "models/graph/graph.h"

namespace graphkiln {

// Finds each item's codes, whether items have one label or any number. The labels must outlive it.
class LabelIndex {
 public:
  explicit LabelIndex(const v1::Labels& labels) : codes_(labels.codes()) {
    std::partial_sum(labels.counts().begin(), labels.counts().end(), std::back_inserter(ends_));
  }

  std::span<const uint32_t> operator[](int item) const {
    if (codes_.empty()) return {};
    if (ends_.empty()) return codes_.subspan(item, 1);
    const uint32_t begin = item == 0 ? 0 : ends_[item - 1];
    return codes_.subspan(begin, ends_[item] - begin);
  }

 private:
  std::span<const uint32_t> codes_;
  std::vector<uint32_t> ends_;
};

}  // namespace graphkiln
