#include "server/workers/derived_rows.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_format.h"
#include "models/graph/memory_budget.h"
#include "models/graph/status_macros.h"

namespace graphkiln {
namespace {

using RowOutlet = Outlet<v1::Features>;

// Stands between an inference and the outlet of its request.
class Relay : public RowOutlet {
 public:
  explicit Relay(std::shared_ptr<RowOutlet> outlet) : outlet_(std::move(outlet)) {}

  bool abandoned() const final { return outlet_->abandoned(); }
  void Fail(absl::Status status) final { outlet_->Fail(std::move(status)); }

 protected:
  const std::shared_ptr<RowOutlet>& outlet() const { return outlet_; }

 private:
  const std::shared_ptr<RowOutlet> outlet_;
};

class Pooler final : public Relay {
 public:
  Pooler(v1::Pooling pooling, std::vector<uint32_t> group_ends, std::shared_ptr<RowOutlet> outlet)
      : Relay(std::move(outlet)), pooling_(pooling), group_ends_(std::move(group_ends)) {}

  void Send(std::vector<v1::Features> blocks, absl::AnyInvocable<void()> sent) override {
    std::vector<v1::Features> pooled(1);
    for (const v1::Features& block : blocks) {
      pooled[0].set_width(block.width());
      for (int at = 0; at < block.values_size(); at += block.width()) {
        Add({block.values().data() + at, block.width()});
        if (++row_ == group_ends_[group_]) EndGroup(pooled[0]);
      }
    }
    if (pooled[0].values().empty() && sent != nullptr) {
      sent();
    } else {
      outlet()->Send(std::move(pooled), std::move(sent));
    }
  }

 private:
  void Add(std::span<const float> row) {
    if (total_.empty()) {
      total_.assign(row.begin(), row.end());
    } else if (pooling_ == v1::POOLING_MAX) {
      std::ranges::transform(total_, row, total_.begin(),
                             [](double a, double b) { return std::max(a, b); });
    } else {
      std::ranges::transform(total_, row, total_.begin(), std::plus());
    }
  }

  void EndGroup(v1::Features& pooled) {
    const uint32_t size = row_ - (group_ == 0 ? 0 : group_ends_[group_ - 1]);
    const double divisor = pooling_ == v1::POOLING_MEAN ? size : 1;
    for (const double value : total_) pooled.add_values(value / divisor);
    total_.clear();
    ++group_;
  }

  const v1::Pooling pooling_;
  const std::vector<uint32_t> group_ends_;
  size_t group_ = 0;
  uint32_t row_ = 0;
  std::vector<double> total_;  // In floats, a large sum would depend on the nodes' order.
};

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

// Collects the nodes' vectors. Then it is a task, which makes the pairs' rows a block at a time.
class Pairer final : public Relay, public Task {
 public:
  // `ends` are rows of the inference.
  Pairer(Pool& pool, v1::EdgeOperator edge_operator, size_t dimensions, std::vector<uint32_t> ends,
         std::shared_ptr<RowOutlet> outlet)
      : Relay(std::move(outlet)),
        pool_(pool),
        operator_(edge_operator),
        dimensions_(dimensions),
        width_(PairWidth(edge_operator, dimensions)),
        block_ends_(2 * std::max<size_t>(1, kBlockValues / width_)),
        ends_(std::move(ends)) {}

  absl::Status Lease(size_t nodes) {
    return memory_.Resize(nodes * dimensions_ * sizeof(float) + ends_.size() * sizeof(uint32_t),
                          "pairing that many nodes");
  }

  void Send(std::vector<v1::Features> blocks, absl::AnyInvocable<void()> sent) override {
    for (v1::Features& block : blocks) {
      const auto& values = blocks_.emplace_back(std::move(block)).values();
      for (int at = 0; at < values.size(); at += dimensions_) rows_.push_back(&values[at]);
    }
    if (sent != nullptr) {
      sent();
      return;
    }
    stream_ = std::make_shared<OrderedStream<v1::Features>>(
        pool_, (ends_.size() + block_ends_ - 1) / block_ends_, outlet());
    pool_.Submit(shared_from_this());
  }

  bool Prepare() override {
    if (!stream_->KeepGoing()) return false;
    if (block_ || (block_ = stream_->Claim())) return true;
    stream_->Park(shared_from_this());
    return false;
  }

  void Step(std::span<const std::shared_ptr<Task>> /*batch*/) override {
    const uint64_t block = std::exchange(block_, std::nullopt).value_or(0);
    const size_t first = block * block_ends_;
    const size_t last = std::min(first + block_ends_, ends_.size());
    v1::Features pairs;
    pairs.set_width(width_);
    pairs.mutable_values()->Reserve((last - first) / 2 * width_);
    for (size_t end = first; end < last; end += 2) {
      Combine(operator_, {rows_[ends_[end]], dimensions_}, {rows_[ends_[end + 1]], dimensions_},
              pairs.mutable_values()->AddNAlreadyReserved(width_));
    }
    stream_->Deliver(block, std::move(pairs));
  }

  void EndSlice() override { stream_->Flush(); }

 private:
  static constexpr size_t kBlockValues = 1 << 15;

  Pool& pool_;
  const v1::EdgeOperator operator_;
  const size_t dimensions_;
  const size_t width_;
  const size_t block_ends_;
  const std::vector<uint32_t> ends_;
  MemoryLease memory_;
  std::deque<v1::Features> blocks_;
  std::vector<const float*> rows_;
  std::shared_ptr<OrderedStream<v1::Features>> stream_;
  std::optional<uint64_t> block_;
};

}  // namespace

void StartPooling(Pool& pool, std::shared_ptr<const Embedder> embedder, NodeQuery query,
                  v1::Pooling pooling, std::vector<uint32_t> group_ends,
                  std::shared_ptr<RowOutlet> outlet) {
  StartInference(pool, std::move(embedder), std::move(query),
                 std::make_shared<Pooler>(pooling, std::move(group_ends), std::move(outlet)));
}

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
  const auto pairer =
      std::make_shared<Pairer>(pool, edge_operator, dimensions, std::move(rows), std::move(outlet));
  GK_RETURN_IF_ERROR(pairer->Lease(nodes.size()));
  StartInference(pool, std::move(embedder), std::move(query), pairer);
  return absl::OkStatus();
}

}  // namespace graphkiln
