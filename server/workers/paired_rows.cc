#include <algorithm>
#include <cmath>
#include <deque>
#include <functional>
#include <span>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_format.h"
#include "models/graph/memory_budget.h"
#include "models/graph/status_macros.h"
#include "server/workers/derived_rows.h"
#include "server/workers/relay.h"

namespace graphkiln {
namespace {

using RowOutlet = Outlet<v1::Features>;
using RowStream = OrderedStream<v1::Features>;

constexpr size_t kBlockValues = 1 << 15;

void Combine(v1::EdgeOperator edge_operator, std::span<const float> a, std::span<const float> b,
             float* out) {
  const auto each = [&](auto combine) { std::ranges::transform(a, b, out, combine); };
  if (edge_operator == v1::EDGE_OPERATOR_HADAMARD) {
    each(std::multiplies());
  } else if (edge_operator == v1::EDGE_OPERATOR_AVERAGE) {
    each([](float x, float y) { return (x + y) / 2; });
  } else if (edge_operator == v1::EDGE_OPERATOR_L1) {
    each([](float x, float y) { return std::abs(x - y); });
  } else if (edge_operator == v1::EDGE_OPERATOR_L2) {
    each([](float x, float y) { return (x - y) * (x - y); });
  } else {
    std::ranges::copy(b, std::ranges::copy(a, out).out);
  }
}

struct Pairs {
  size_t width() const { return PairWidth(edge_operator, dimensions); }
  size_t ends_in_block() const { return 2 * std::max<size_t>(1, kBlockValues / width()); }
  size_t blocks() const { return (ends.size() - 1) / ends_in_block() + 1; }

  v1::Features MakeBlock(size_t block) const {
    const size_t first = block * ends_in_block();
    const size_t last = std::min(first + ends_in_block(), ends.size());
    v1::Features made;
    made.set_width(width());
    made.mutable_values()->Reserve((last - first) / 2 * made.width());
    for (size_t end = first; end < last; end += 2) {
      Combine(edge_operator, {rows[ends[end]], dimensions}, {rows[ends[end + 1]], dimensions},
              made.mutable_values()->AddNAlreadyReserved(made.width()));
    }
    return made;
  }

  v1::EdgeOperator edge_operator = v1::EDGE_OPERATOR_UNSPECIFIED;
  size_t dimensions = 0;
  std::vector<uint32_t> ends;  // Indices into `rows`, which point into `vectors`.
  std::vector<const float*> rows;
  std::deque<v1::Features> vectors;
  MemoryLease memory;
};

// Makes a block in each step.
class PairTask final : public Task {
 public:
  PairTask(std::shared_ptr<const Pairs> pairs, std::shared_ptr<RowStream> stream)
      : pairs_(std::move(pairs)), stream_(std::move(stream)) {}

  bool Prepare() override {
    if (!stream_->KeepGoing()) return false;
    if (!block_) block_ = stream_->Claim();
    if (block_) return true;
    stream_->Park(shared_from_this());
    return false;
  }

  void Step(std::span<const std::shared_ptr<Task>> /*batch*/) override {
    if (block_) stream_->Deliver(*block_, pairs_->MakeBlock(*block_));
    block_.reset();
  }

  void EndSlice() override { stream_->Flush(); }

 private:
  const std::shared_ptr<const Pairs> pairs_;
  const std::shared_ptr<RowStream> stream_;
  std::optional<uint64_t> block_;
};

// Collects the nodes' vectors, and then starts the tasks.
class Collector final : public Relay {
 public:
  Collector(Pool& pool, std::shared_ptr<Pairs> pairs, std::shared_ptr<RowOutlet> outlet)
      : Relay(std::move(outlet)), pool_(pool), pairs_(std::move(pairs)) {}

  void Send(std::vector<v1::Features> blocks, absl::AnyInvocable<void()> sent) override {
    for (v1::Features& block : blocks) {
      const auto& values = pairs_->vectors.emplace_back(std::move(block)).values();
      for (int at = 0; at < values.size(); at += pairs_->dimensions) {
        pairs_->rows.push_back(&values[at]);
      }
    }
    if (sent != nullptr) {
      sent();
      return;
    }
    const auto stream = std::make_shared<RowStream>(pool_, pairs_->blocks(), outlet());
    for (size_t i = 0; i < std::min<size_t>(pool_.workers(), pairs_->blocks()); ++i) {
      pool_.Submit(std::make_shared<PairTask>(pairs_, stream));
    }
  }

 private:
  Pool& pool_;
  const std::shared_ptr<Pairs> pairs_;
};

}  // namespace

int PairWidth(v1::EdgeOperator edge_operator, int dimensions) {
  return edge_operator == v1::EDGE_OPERATOR_CONCAT ? 2 * dimensions : dimensions;
}

absl::Status StartPairing(Pool& pool, std::shared_ptr<const Embedder> embedder, NodeQuery query,
                          v1::EdgeOperator edge_operator, const std::vector<uint32_t>& ends,
                          std::shared_ptr<RowOutlet> outlet) {
  const size_t dimensions = embedder->dimensions();
  const size_t max_nodes = kMaxPairedBytes / sizeof(float) / dimensions;
  std::vector<uint32_t>& nodes = query.nodes.emplace();
  absl::flat_hash_map<uint32_t, uint32_t> row_of_node;
  std::vector<uint32_t> rows;
  rows.reserve(ends.size());
  for (const uint32_t node : ends) {
    const auto [found, is_new] = row_of_node.try_emplace(node, nodes.size());
    rows.push_back(found->second);
    if (is_new) nodes.push_back(node);
    if (nodes.size() <= max_nodes) continue;
    return absl::InvalidArgumentError(absl::StrFormat(
        "the pairs have more than %d different nodes, which is the limit at %d dimensions; ask for "
        "fewer `pairs` at a time",
        max_nodes, dimensions));
  }
  const auto pairs = std::make_shared<Pairs>();
  pairs->edge_operator = edge_operator;
  pairs->dimensions = dimensions;
  pairs->ends = std::move(rows);
  GK_RETURN_IF_ERROR(pairs->memory.Resize(
      nodes.size() * dimensions * sizeof(float) + ends.size() * sizeof(uint32_t),
      "pairing that many nodes"));
  StartInference(pool, std::move(embedder), std::move(query),
                 std::make_shared<Collector>(pool, pairs, std::move(outlet)));
  return absl::OkStatus();
}

}  // namespace graphkiln
