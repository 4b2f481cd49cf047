#include "server/rpc/row_packer.h"

#include <algorithm>
#include <utility>

#include "models/graph/chunks.h"

namespace graphkiln {
namespace {

// The most that a string's tag and length, or a number, take in a message.
constexpr size_t kFieldBytes = 5;

// Returns how many labels the node has.
int AddLabels(std::span<const float> chances, std::optional<float> threshold, v1::Labels& labels) {
  const uint32_t likeliest = std::ranges::max_element(chances) - chances.begin();
  labels.add_codes(likeliest);
  if (!threshold) return 1;
  const int first = labels.codes_size() - 1;
  for (uint32_t code = 0; code < chances.size(); ++code) {
    if (code != likeliest && chances[code] >= *threshold) labels.add_codes(code);
  }
  std::sort(labels.mutable_codes()->begin() + first, labels.mutable_codes()->end(),
            [&](uint32_t a, uint32_t b) {
              return chances[a] != chances[b] ? chances[a] > chances[b] : a < b;
            });
  labels.add_counts(labels.codes_size() - first);
  return labels.codes_size() - first;
}

}  // namespace

void RowPacker::Add(std::vector<v1::Features> blocks) {
  for (v1::Features& block : blocks) {
    if (!block.values().empty()) blocks_.push_back(std::move(block));
  }
}

int RowPacker::TakeRows(google::protobuf::RepeatedPtrField<std::string>& ids, auto add) {
  ids.Clear();
  for (size_t bytes = 0; !empty() && bytes < kChunkBytes;) {
    const v1::Features& block = blocks_.front();
    bytes += add(std::span(block.values().data() + values_taken_, block.width()));
    for (int i = 0; i < ids_per_row_; ++i) {
      bytes += kFieldBytes + (*ids.Add() = namer_(ids_taken_++)).size();
    }
    values_taken_ += block.width();
    if (values_taken_ < block.values_size()) continue;
    blocks_.pop_front();
    values_taken_ = 0;
  }
  return ids.size() / ids_per_row_;
}

int RowPacker::Fill(v1::EmbedNodesResponse& response) {
  response.clear_values();
  return TakeRows(*response.mutable_ids(), [&](std::span<const float> row) {
    response.mutable_values()->Add(row.begin(), row.end());
    return row.size_bytes();
  });
}

int RowPacker::Fill(std::optional<float> threshold, v1::ClassifyNodesResponse& response) {
  v1::Labels& labels = *response.mutable_labels();
  labels.clear_codes();
  labels.clear_counts();
  response.clear_probabilities();
  return TakeRows(*response.mutable_ids(), [&](std::span<const float> row) {
    response.mutable_probabilities()->Add(row.begin(), row.end());
    return row.size_bytes() + kFieldBytes * (1 + AddLabels(row, threshold, labels));
  });
}

}  // namespace graphkiln
