// Layers over bags of rows: the neighbours of each node, or the entries of each sparse row.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "models/kernels/bags.h"
#include "models/layers/projection.h"

namespace graphkiln {

// Weighted row numbers, in bags. The last bag is open until it is closed.
struct BagList {
  std::vector<int> bounds = {0};
  std::vector<uint32_t> items;
  std::vector<float> weights;

  int count() const { return static_cast<int>(bounds.size()) - 1; }
  int size() const { return static_cast<int>(items.size()); }

  void Add(uint32_t item, float weight) {
    items.push_back(item);
    weights.push_back(weight);
  }
  void Close() { bounds.push_back(size()); }
  void Clear() {
    bounds.resize(1);
    items.clear();
    weights.clear();
  }
  // Those of the open bag.
  std::span<uint32_t> open_items() { return std::span(items).subspan(bounds.back()); }
  std::span<float> open_weights() { return std::span(weights).subspan(bounds.back()); }
};

// Bags whose items have been found in memory.
struct RowBags {
  kernels::Bags bags;
  const float* const* rows;
  float* const* gradients = nullptr;  // Null if the rows have none.
};

// The first `count` bags, as rows of `table`. The list must outlive the tape's record.
RowBags FindRows(Tape& tape, const BagList& list, int count, const Value& table);

// Each of these folds bag b into row b of `state`, so a long bag can come in pieces.
void SumBags(Tape& tape, const RowBags& bags, const Value& state);
void MaxBags(Tape& tape, const RowBags& bags, const Value& state);

// Adds the product of the first `sum.rows` sparse rows to `sum`.
void AddSparseProduct(Tape& tape, const Projection& projection, const BagList& input,
                      const Value& sum);

}  // namespace graphkiln
