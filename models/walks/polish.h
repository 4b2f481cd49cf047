// Turns learned vectors into ones that serve for links and for labels alike.
#pragma once

#include <cstdint>
#include <vector>

#include "graphkiln/v1/graphgan.pb.h"
#include "models/kernels/table.h"
#include "models/training/team.h"
#include "models/walks/training_graph.h"

namespace graphkiln::walks {

// Centres each side, smooths, sets the length and writes the popularity. A row of zeros is taken
// from its neighbours. `spare` has the same size.
void Polish(const TrainingGraph& graph, const v1::Node2VecOptions& options, kernels::Table& vectors,
            kernels::Table spare, Team& team);

// While it lives, the ends of each held-out edge are drawn together about as smoothing would have
// drawn them, so that a checkpoint learns from every edge.
class HoldoutFoldedIn {
 public:
  HoldoutFoldedIn(const TrainingGraph& graph, const v1::Node2VecOptions& options,
                  kernels::Table& vectors);
  HoldoutFoldedIn(const HoldoutFoldedIn&) = delete;
  HoldoutFoldedIn& operator=(const HoldoutFoldedIn&) = delete;
  ~HoldoutFoldedIn();

 private:
  kernels::Table& vectors_;
  int columns_;
  std::vector<uint32_t> ends_;
  kernels::Table before_;  // A row for each end.
};

}  // namespace graphkiln::walks
