#include "server/rpc/row_packer.h"

#include <algorithm>
#include <utility>

#include "models/graph/chunks.h"
#include "models/graph/label_tally.h"

namespace graphkiln {
namespace {

// The most that a string's tag and length, or a number, take in a message.
constexpr size_t kFieldBytes = 5;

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
  std::vector<uint32_t> chosen;
  return TakeRows(*response.mutable_ids(), [&](std::span<const float> row) {
    response.mutable_probabilities()->Add(row.begin(), row.end());
    ChooseLabels(row, threshold, chosen);
    labels.mutable_codes()->Add(chosen.begin(), chosen.end());
    if (threshold) labels.add_counts(chosen.size());
    return row.size_bytes() + kFieldBytes * (1 + chosen.size());
  });
}

}  // namespace graphkiln
