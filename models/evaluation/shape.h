#pragma once

#include <array>

#include "models/evaluation/descriptors.h"

namespace graphkiln {

enum GraphSet { kReference, kGenerated, kTraining, kErdosRenyi, kBarabasiAlbert, kGraphSets };

// An isomorphism class among the graphs of an evaluation. Each is described once, however many
// copies of it there are.
struct Shape {
  std::array<int, kGraphSets> copies{};
  int nodes = 0;
  int edges = 0;
  int mutual_edges = 0;  // Where direction is compared: those whose reverse is an edge too.
  // Whether a sample of this shape counts as a copy.
  bool known = false;
  // Found only for shapes in the reference or generated set.
  bool connected = false;
  bool planar = false;
  std::array<Descriptor, kStatistics> descriptors;
};

}  // namespace graphkiln
