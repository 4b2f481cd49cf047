#include "client/formats/labels.h"

#include <algorithm>
#include <utility>

namespace graphkiln {

void LabelBuilder::Add(std::string_view name) {
  const auto [entry, is_new] = codes_.try_emplace(name, codes_.size());
  if (is_new) labels_.add_names(name);
  labels_.add_codes(entry->second);
  ++*labels_.mutable_counts()->rbegin();
}

v1::Labels LabelBuilder::Finish() && {
  if (std::ranges::count(labels_.counts(), 1U) == labels_.counts_size()) labels_.clear_counts();
  return std::move(labels_);
}

std::span<const uint32_t> LabelCursor::Next() {
  if (codes_.empty()) return {};
  const std::span<const uint32_t> item = codes_.first(counts_.empty() ? 1 : counts_.front());
  codes_ = codes_.subspan(item.size());
  if (!counts_.empty()) counts_ = counts_.subspan(1);
  return item;
}

}  // namespace graphkiln
