// Turns the rows of an inference into the messages of EmbedNodes and ClassifyNodes.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "graphkiln/v1/embedding.pb.h"

namespace graphkiln {

// A queue that takes rows and gives messages of about kChunkBytes. Not thread-safe.
class RowPacker {
 public:
  // Gives the answer's ids by their position, of which each row has `ids_per_row`.
  using Namer = std::function<std::string(uint64_t)>;

  RowPacker() = default;
  explicit RowPacker(Namer namer, int ids_per_row = 1)
      : namer_(std::move(namer)), ids_per_row_(ids_per_row) {}

  void Add(std::vector<v1::Features> blocks);
  bool empty() const { return blocks_.empty(); }

  // Each replaces the message's rows with the next ones, and returns how many those are.
  int Fill(v1::EmbedNodesResponse& response);
  // `threshold` is the LabelSet's.
  int Fill(std::optional<float> threshold, v1::ClassifyNodesResponse& response);

 private:
  // `add` takes a row's values, and returns the bytes that they need.
  int TakeRows(google::protobuf::RepeatedPtrField<std::string>& ids, auto add);

  Namer namer_;
  int ids_per_row_ = 1;
  std::deque<v1::Features> blocks_;
  int values_taken_ = 0;  // Of the first block.
  uint64_t ids_taken_ = 0;
};

}  // namespace graphkiln
