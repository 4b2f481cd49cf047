#pragma once

#include <array>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "graphkiln/v1/evaluation.pb.h"
#include "models/evaluation/kernel_sum.h"
#include "models/evaluation/shape.h"

namespace graphkiln {

// The biased, squared MMD of one statistic between the reference set and each other set. Its items
// are blocks of rows of the kernel matrices; different items may advance at once on different
// threads.
class MmdSums {
 public:
  // Refuses more pairs than a core can compare in some minutes.
  static absl::StatusOr<MmdSums> Create(std::span<const Shape> shapes, Statistic statistic,
                                        v1::Kernel kernel);

  int item_count() const { return static_cast<int>(blocks_.size()); }
  // Returns true when the item is finished.
  bool Advance(int item);

  // Once all items are finished, for a set that isn't empty.
  double Mmd(GraphSet set) const;

 private:
  // A set's distinct descriptors, weighted by their share of its graphs.
  struct Points {
    std::vector<double> weights;
    std::vector<double> coordinates;
  };

  struct Block {
    GraphSet rows;
    GraphSet columns;
    int first_row;
    int next_column;
    double sum = 0;
  };

  MmdSums() = default;
  void AddBlocks(GraphSet rows, GraphSet columns);
  PointsView View(GraphSet set, int first, int most) const;
  double MeanKernel(GraphSet rows, GraphSet columns) const;

  Norm norm_ = Norm::kL1;
  int dimensions_ = 0;
  std::array<Points, kGraphSets> points_;
  std::vector<Block> blocks_;
};

}  // namespace graphkiln
