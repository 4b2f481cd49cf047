// Checks a GNN's options, and chooses those that were left out.
#pragma once

#include <cstddef>

#include "absl/status/status.h"
#include "graphkiln/v1/graph_service.pb.h"
#include "graphkiln/v1/model.pb.h"

namespace graphkiln::graphsage {

// The request's `graphsage` or `gcn`.
const v1::GnnOptions& OptionsOf(const v1::TrainRequest& request);

absl::Status CheckOptions(const v1::TrainRequest& request);

// Takes the network's shape from the model that is fine-tuned. Fails if `options` asks for another.
absl::Status KeepShapeOf(const v1::GnnManifest& base, v1::GnnOptions& options);

// `labelled` is how many of the nodes are trained on by their labels.
void FillIn(bool gcn, size_t nodes, size_t labelled, v1::GnnManifest& gnn);

}  // namespace graphkiln::graphsage
