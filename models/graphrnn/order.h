// Random breadth-first orders of a graph's nodes.
#pragma once

#include <vector>

#include "graphkiln/v1/graphrnn.pb.h"
#include "models/graph/adjacency.h"
#include "models/kernels/random.h"

namespace graphkiln::graphrnn {

struct OrderRule {
  v1::StartRule start = v1::START_RULE_RANDOM;
  v1::ChildRule children = v1::CHILD_RULE_RANDOM;
};

struct Order {
  std::vector<int> nodes;
  std::vector<int> positions;  // The inverse of `nodes`.
  // The logarithm of the chance that the rule gives this very order.
  double log_probability = 0;
};

// Components come from the largest down. Every tie is broken at random.
Order DrawOrder(const Adjacency& graph, OrderRule rule, Random& random);

// The furthest that any edge reaches back in the order: the smallest window that holds them all.
int Bandwidth(const Adjacency& graph, const Order& order);

}  // namespace graphkiln::graphrnn
