// Brings the features of one graph into the columns of another.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "models/graph/graph.h"
#include "models/indexed/segment.h"

namespace graphkiln {

// Features with no rows: a width, names and categories.
using FeatureColumnsPointer = std::shared_ptr<const v1::Features>;

FeatureColumnsPointer ColumnsOf(const v1::Features& features);

// Reads the rows of some features in order, translated. They must outlive it. Not thread-safe.
class ColumnMap {
 public:
  // Columns match by name if both sides have names, and otherwise by position. Those that only
  // `given` has are left out. If it has new categories, `columns` is replaced by a copy with them.
  static absl::StatusOr<ColumnMap> Create(const v1::Features& given, FeatureColumnsPointer& columns,
                                          bool sparse);

  void Rewind() { row_ = offset_ = 0; }
  // Valid until the next call.
  FeatureRow Next();

 private:
  static constexpr uint32_t kLeftOut = -1;

  struct Recoding {
    uint32_t column;
    std::vector<float> codes;  // By the given code.
  };

  ColumnMap(const v1::Features& given, uint32_t width, bool sparse)
      : given_(&given), width_(width), sparse_(sparse) {}

  absl::Status MatchColumns(const v1::Features& columns);
  absl::Status MatchCategories(FeatureColumnsPointer& columns);
  uint32_t TargetOf(uint32_t column) const { return targets_.empty() ? column : targets_[column]; }
  FeatureRow NextGiven();

  const v1::Features* given_;
  uint32_t width_;
  bool sparse_;
  std::vector<uint32_t> targets_;  // For each given column. Empty if none moves.
  std::vector<Recoding> recodings_;
  size_t row_ = 0;
  size_t offset_ = 0;
  std::vector<float> values_;
  std::vector<uint32_t> columns_;
};

// A column in which two rows of the same kind differ.
std::optional<uint32_t> FindDifference(FeatureRow a, FeatureRow b, bool sparse);

}  // namespace graphkiln
