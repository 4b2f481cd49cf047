#pragma once

#include <cstdint>
#include <vector>

#include "graphkiln/v1/graphrnn.pb.h"
#include "models/graph/adjacency.h"
#include "models/graphrnn/outline.h"

namespace graphkiln::graphrnn {

Outline OutlineOf(const Adjacency& graph);

// Counts the outlines into a manifest's list.
void RecordOutlines(const std::vector<Outline>& outlines, v1::GraphRnnManifest& manifest);

// The distribution that a sample's outline is drawn from. Where a manifest lists none, there is
// just the blank outline.
class OutlinePrior {
 public:
  struct Choice {
    Outline outline;
    double probability;
  };

  explicit OutlinePrior(const v1::GraphRnnManifest& manifest);

  // The outline at this point of [0, 1), along which they lie in order of size.
  Outline At(double quantile) const;

  // The outline that is most likely to lead to a graph like this one.
  const Choice& Nearest(const Outline& outline) const;

 private:
  std::vector<Choice> choices_;
  std::vector<double> cumulative_;
};

}  // namespace graphkiln::graphrnn
