// What a model's choices are: its head, and the classes that its attributes add.
#pragma once

#include <array>
#include <cstdint>

#include "models/graphrnn/limits.h"
#include "models/kernels/host_device.h"

namespace graphkiln::graphrnn {

enum class Head { kFrontier, kRnn, kMlp };

enum StepChoice : uint8_t { kContinue, kNewComponent, kEnd, kStepChoices };
enum LinkChoice : uint8_t { kSkip, kLink };

// How two nodes are linked, as one of them sees it. An undirected edge counts as going out.
struct EdgeKind {
  bool out = true;
  bool in = false;
  uint8_t out_label = 0;
  uint8_t in_label = 0;
  uint8_t mirror = 0;  // The kind that the other node sees.

  // How many edges of a Graph it stands for.
  GK_HOST_DEVICE constexpr int arcs() const { return out + in; }
};

struct Design {
  Head head = Head::kFrontier;
  // The paper's heads are offered just this many candidates, from the nearest back. The frontier
  // head is offered the whole frontier, from its head on.
  int window = 0;
  bool whole_window = false;  // The head stays at its component's start.

  // The rest is for the frontier head. A count is 0 where there is nothing to choose, and every
  // node, link or graph then has class 0.
  bool directed = false;
  int node_labels = 0;
  int edge_kinds = 0;
  int graph_labels = 0;
  int columns = 0;  // Of node features.
  std::array<EdgeKind, kMaxEdgeKinds> kinds{};
  std::array<uint8_t, kMaxColumns> bins{};  // How many each column has.

  GK_HOST_DEVICE constexpr bool windowed() const { return head != Head::kFrontier; }
  GK_HOST_DEVICE constexpr bool attributed() const {
    return (node_labels | edge_kinds | graph_labels | columns) != 0;
  }

  // A step's logits are those of its choices, and then those of the label after each choice that
  // adds a node.
  GK_HOST_DEVICE constexpr int LabelLogits(StepChoice choice) const {
    return kStepChoices + choice * node_labels;
  }
  GK_HOST_DEVICE constexpr int step_logits() const { return LabelLogits(kEnd); }
  // A candidate's are the log-odds of a link, and then those of its kind.
  GK_HOST_DEVICE constexpr int link_logits() const { return 1 + edge_kinds; }
};

}  // namespace graphkiln::graphrnn
