#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <memory>
#include <utility>

#include "models/embedder.h"

namespace graphkiln {

// Node i's vector is {i, -2i}. Every stage has a block for each 10 nodes, which takes 1 to 5 steps,
// so blocks finish out of order. A block fails if the stage before isn't over.
class FakeEmbedder : public Embedder {
 public:
  static constexpr int kStages = 3;
  static constexpr size_t kBlockNodes = 10;
  // A block with this node never ends, and one with that node fails.
  static constexpr uint32_t kEndlessNode = 1'000'001;
  static constexpr uint32_t kBadNode = 1'000'002;

  FakeEmbedder() : Embedder({}, absl::OkStatus()) {}

  int dimensions() const override { return 2; }
  std::string_view advice_on_unknown_ids() const override { return ""; }
  absl::StatusOr<IndexedGraph::Pointer> GraphFor(IndexedGraph::Pointer given) const override {
    return given;
  }

  absl::StatusOr<std::unique_ptr<Inference>> NewInference(NodeQuery query) const override {
    if (!query.fan_out.empty()) return absl::InvalidArgumentError("it can't sample");
    return std::make_unique<FakeInference>(*this, std::move(query));
  }

  void Advance(std::span<Cursor* const> cursors) const override {
    largest_batch = std::max<size_t>(largest_batch, cursors.size());
    for (Cursor* cursor : cursors) {
      auto& fake = static_cast<FakeCursor&>(*cursor);
      if (fake.Has(kEndlessNode)) {
        ++endless_steps;
      } else if (fake.inference.started[fake.stage] >= blocks_to_await) {
        --fake.steps_left;
      }
    }
  }

  // No block moves until this many of its stage have been started.
  size_t blocks_to_await = 1;
  mutable std::atomic<size_t> largest_batch = 0;
  mutable std::atomic<size_t> endless_steps = 0;
  mutable std::atomic<int> cursors_made = 0;
  mutable std::atomic<int> live_inferences = 0;

 private:
  struct FakeInference : Inference {
    FakeInference(const FakeEmbedder& embedder, NodeQuery query)
        : embedder(embedder), query(std::move(query)) {
      ++embedder.live_inferences;
    }
    ~FakeInference() override { --embedder.live_inferences; }

    int stages() const override { return kStages; }
    size_t blocks(int /*stage*/) const override { return (query.size() - 1) / kBlockNodes + 1; }
    std::unique_ptr<Cursor> NewCursor() override {
      ++embedder.cursors_made;
      return std::make_unique<FakeCursor>(*this);
    }

    const FakeEmbedder& embedder;
    NodeQuery query;
    std::array<std::atomic<size_t>, kStages> started{};
    std::array<std::atomic<size_t>, kStages> taken{};
  };

  struct FakeCursor : Cursor {
    explicit FakeCursor(FakeInference& inference) : inference(inference) {}

    void Start(int next_stage, size_t block) override {
      stage = next_stage;
      too_soon = stage > 0 && inference.taken[stage - 1] != inference.blocks(stage - 1);
      ++inference.started[stage];
      steps_left = 1 + block * 3 % 5;
      const size_t end = std::min(inference.query.size(), (block + 1) * kBlockNodes);
      nodes.clear();
      for (size_t row = block * kBlockNodes; row < end; ++row) {
        nodes.push_back(inference.query.node(row));
      }
    }
    bool done() const override { return steps_left == 0; }
    bool Has(uint32_t node) const { return std::ranges::count(nodes, node) > 0; }

    absl::StatusOr<v1::Features> Take() override {
      if (too_soon) return absl::InternalError("a stage began too soon");
      if (Has(kBadNode)) return absl::DataLossError("a bad node");
      ++inference.taken[stage];
      v1::Features rows;
      if (stage + 1 < kStages) return rows;
      rows.set_width(2);
      for (const float node : nodes) {
        rows.add_values(node);
        rows.add_values(-2 * node);
      }
      return rows;
    }

    FakeInference& inference;
    std::vector<uint32_t> nodes;
    int stage = 0;
    int steps_left = 0;
    bool too_soon = false;
  };
};

}  // namespace graphkiln
