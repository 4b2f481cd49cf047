// GraphRNN's state machine. Teacher forcing, scoring and every sampler drive this one class, so
// they can't disagree on what a choice means. It allocates nothing, and compiles for the host and
// CUDA.
//
// A graph is built in breadth-first order. Each step continues the component with a new node,
// starts a new component or ends the graph. After "continue" comes a row of candidates, each of
// which is linked to the new node or skipped. Breadth-first order allows edges only to nodes from
// the previous node's parent on: these are the frontier, and that parent is its head.
#pragma once

#include <algorithm>
#include <cstdint>

#include "models/graphrnn/growing_graph.h"
#include "models/graphrnn/outline.h"

namespace graphkiln::graphrnn {

enum class Head { kFrontier, kRnn, kMlp };

struct Design {
  Head head = Head::kFrontier;
  // The paper's heads are offered just this many candidates, from the nearest back. The frontier
  // head is offered the whole frontier, from its head on.
  int window = 0;
};

enum StepChoice : uint8_t { kContinue, kNewComponent, kEnd, kStepChoices };
enum LinkChoice : uint8_t { kSkip, kLink };

// Bit c is set if choice c is allowed.
using Mask = uint8_t;
GK_HOST_DEVICE constexpr Mask Only(int choice) { return 1U << choice; }

// What a step's logits are read against.
struct StepOffer {
  Mask allowed;
  float end_bias;
};

class Builder {
 public:
  GK_HOST_DEVICE Builder(const Design& design, const Outline& outline, const Storage& storage)
      : design_(design), outline_(outline), graph_(storage) {}

  GK_HOST_DEVICE const Design& design() const { return design_; }
  GK_HOST_DEVICE const Outline& outline() const { return outline_; }
  GK_HOST_DEVICE const GrowingGraph& graph() const { return graph_; }
  GK_HOST_DEVICE bool done() const { return done_; }
  // Whether it stopped because the storage was full.
  GK_HOST_DEVICE bool cut_short() const { return cut_short_; }

  // These describe the frontier as the last finished row left it.
  GK_HOST_DEVICE int head() const { return head_; }
  GK_HOST_DEVICE int head_advance() const { return head_advance_; }
  GK_HOST_DEVICE int level_start() const { return level_start_; }
  GK_HOST_DEVICE int component_start() const { return component_start_; }

  // Before the first step, adds a node of a subgraph to grow from. All such nodes stay in the
  // frontier. Its neighbours among the earlier nodes come in rising order, and there must be room.
  GK_HOST_DEVICE void AddGivenNode(const int* neighbors, int count) {
    graph_.AddNode();
    for (int i = 0; i < count; ++i) graph_.AddEdge(neighbors[i]);
  }

  // While candidates remain, the next choice is a link. Otherwise it is a step.
  GK_HOST_DEVICE int candidates() const { return candidates_; }

  GK_HOST_DEVICE StepOffer OfferStep() const {
    if (graph_.node_count() == 0) return {Only(kNewComponent), 0};
    return {static_cast<Mask>(Only(kContinue) | Only(kNewComponent) | Only(kEnd)),
            outline_.EndBias(graph_.node_count())};
  }

  GK_HOST_DEVICE void ApplyStep(StepChoice choice) {
    if (choice == kEnd) {
      done_ = true;
    } else if (!graph_.has_room_for_node() ||
               (choice == kContinue && !graph_.has_room_for_edge())) {
      CutShort();
    } else if (choice == kNewComponent) {
      graph_.AddNode();
      head_ = level_start_ = component_start_ = graph_.newest();
      head_advance_ = 0;
    } else {
      graph_.AddNode();
      const int frontier = graph_.newest() - head_;
      candidates_ = windowed() ? std::min(frontier, design_.window) : frontier;
      cursor_ = windowed() ? graph_.newest() - 1 : head_;
    }
  }

  // The node that is offered once `ahead` more candidates have been skipped. Skipping changes no
  // other candidate's features, so that many can be scored at once.
  GK_HOST_DEVICE int Candidate(int ahead) const {
    return windowed() ? cursor_ - ahead : cursor_ + ahead;
  }

  GK_HOST_DEVICE Mask AllowedLinks(int ahead) const {
    const bool last_chance = ahead == candidates_ - 1 && graph_.node(graph_.newest()).degree == 0;
    return last_chance ? Only(kLink) : Only(kSkip) | Only(kLink);
  }

  GK_HOST_DEVICE void Skip(int count) {
    cursor_ = Candidate(count);
    candidates_ -= count;
    if (candidates_ == 0) FinishRow();
  }

  // Skips `ahead` candidates, and links the next.
  GK_HOST_DEVICE void Link(int ahead) {
    if (!graph_.has_room_for_edge()) {
      CutShort();
      return;
    }
    if (windowed()) {
      graph_.AddBareEdge(Candidate(ahead));
    } else {
      if (graph_.node(graph_.newest()).degree == 0) {
        for (int node = head_; node < Candidate(ahead); ++node) graph_.Retire(node);
      }
      graph_.AddEdge(Candidate(ahead));
    }
    Skip(ahead + 1);
  }

 private:
  GK_HOST_DEVICE bool windowed() const { return design_.head != Head::kFrontier; }

  GK_HOST_DEVICE void FinishRow() {
    const Node& fresh = graph_.node(graph_.newest());
    const int parent = windowed() ? fresh.newest_neighbor : fresh.parent;
    head_advance_ = parent - head_;
    head_ = parent;
    if (parent >= level_start_) level_start_ = graph_.newest();
  }

  GK_HOST_DEVICE void CutShort() {
    done_ = cut_short_ = true;
    candidates_ = 0;
  }

  Design design_;
  Outline outline_;
  GrowingGraph graph_;
  int head_ = 0;
  int head_advance_ = 0;
  int level_start_ = 0;  // The first node that is as deep as the newest.
  int component_start_ = 0;
  int cursor_ = 0;
  int candidates_ = 0;
  bool done_ = false;
  bool cut_short_ = false;
};

}  // namespace graphkiln::graphrnn
