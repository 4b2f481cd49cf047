#include <algorithm>
#include <functional>
#include <span>
#include <utility>

#include "server/workers/derived_rows.h"
#include "server/workers/relay.h"

namespace graphkiln {
namespace {

using RowOutlet = Outlet<v1::Features>;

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

}  // namespace

void StartPooling(Pool& pool, std::shared_ptr<const Embedder> embedder, NodeQuery query,
                  v1::Pooling pooling, std::vector<uint32_t> group_ends,
                  std::shared_ptr<RowOutlet> outlet) {
  StartInference(pool, std::move(embedder), std::move(query),
                 std::make_shared<Pooler>(pooling, std::move(group_ends), std::move(outlet)));
}

}  // namespace graphkiln
