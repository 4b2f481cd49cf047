// What an evaluation is given, and its limits.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "graphkiln/v1/evaluation.pb.h"
#include "models/graph/colored_graph.h"
#include "models/graph/graph.h"

namespace graphkiln {

struct EvaluationOptions {
  v1::Kernel kernel = v1::KERNEL_EMD;
  uint64_t seed = 0;  // Of the baselines.
  bool skip_spectra = false;
  bool skip_baselines = false;
};

// The graphs must have passed ValidateGraph.
struct EvaluationSets {
  std::span<const Graph> reference;
  std::span<const Graph> generated;
  std::span<const Graph> training;  // May be empty.
  // Stands in for a missing training set in judging novelty: its sorted invariant hashes.
  std::span<const uint64_t> training_hashes;
};

inline constexpr int kMaxEvaluatedGraphs = 200'000;
inline constexpr uint32_t kMaxComparedColumns = 64;

// How large a set is. It can be checked while the set is still being read or sampled.
struct SetSize {
  explicit SetSize(std::span<const Graph> set = {}) {
    for (const Graph& graph : set) Add(graph);
  }

  void Add(const Graph& graph);

  uint64_t graphs = 0;
  uint64_t nodes_and_edges = 0;
  uint64_t max_nodes = 0;
  uint64_t max_edges = 0;
};

// Refuses a set that is empty or past a limit. Errors begin with its name.
absl::Status CheckSetSize(std::string_view name, const SetSize& size,
                          const EvaluationOptions& options);

absl::Status CheckOptions(const EvaluationOptions& options);

// Checks the options and each set's size.
absl::Status CheckInput(const EvaluationSets& sets, const EvaluationOptions& options);

// What tells graphs apart: all that the generated set has, if what novelty is judged against has
// it.
Aspects IdentityOf(const EvaluationSets& sets);

// Tells the user what the statistics can't see in these graphs.
std::vector<std::string> InputNotes(const EvaluationSets& sets);

}  // namespace graphkiln
