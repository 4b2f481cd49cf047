// Between the options message and what the code works with.
#pragma once

#include <string>

#include "absl/status/status.h"
#include "graphkiln/v1/graphrnn.pb.h"
#include "models/graphrnn/builder.h"
#include "models/graphrnn/order.h"

namespace graphkiln::graphrnn {

// Checks each field on its own. Those that are left out pass.
absl::Status CheckOptions(const v1::GraphRnnOptions& options);

Design DesignOf(const v1::GraphRnnOptions& options);

inline OrderRule RuleOf(const v1::GraphRnnOptions& options) {
  return {options.start(), options.children()};
}

// "frontier", "rnn" or "mlp".
std::string HeadName(Head head);

// What a manifest calls the head's built-in network.
inline std::string NetworkName(Head head) { return "graphrnn/" + HeadName(head); }

}  // namespace graphkiln::graphrnn
