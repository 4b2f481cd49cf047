#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "client/formats/embedding_writer.h"
#include "client/formats/node_index.h"
#include "models/graph/status_macros.h"

namespace graphkiln {
namespace {

class NumberOrder final : public EmbeddingWriter {
 public:
  explicit NumberOrder(std::unique_ptr<EmbeddingWriter> writer) : writer_(std::move(writer)) {}

  absl::Status Begin(const EmbeddingShape& shape) override {
    shape_ = shape;
    return writer_->Begin(shape);
  }

  absl::Status Add(std::span<const std::string_view> ids, std::span<const float> values) override {
    if (!may_be_numbers_) return writer_->Add(ids, values);
    std::vector<uint32_t> numbers;
    bool in_place = held_numbers_.empty();
    for (const std::string_view id : ids) {
      const std::optional<uint32_t> number = IdAsNumber(id, shape_.rows);
      if (!number) {
        may_be_numbers_ = false;
        GK_RETURN_IF_ERROR(WriteHeld());
        return writer_->Add(ids, values);
      }
      in_place = in_place && number == rows_in_place_ + numbers.size();
      numbers.push_back(*number);
    }
    if (in_place) {
      rows_in_place_ += ids.size();
      return writer_->Add(ids, values);
    }
    held_numbers_.insert(held_numbers_.end(), numbers.begin(), numbers.end());
    held_values_.reserve((shape_.rows - rows_in_place_) * shape_.dimensions);
    held_values_.insert(held_values_.end(), values.begin(), values.end());
    return absl::OkStatus();
  }

  absl::Status Finish(Notes& notes) override {
    GK_RETURN_IF_ERROR(WriteHeld());
    return writer_->Finish(notes);
  }

 private:
  // By their numbers if every id is one, and otherwise as they came.
  absl::Status WriteHeld() {
    constexpr size_t kRowsAtOnce = 512;
    const std::vector<uint32_t> numbers = std::exchange(held_numbers_, {});
    const std::vector<float> held = std::exchange(held_values_, {});
    std::vector<uint32_t> order(numbers.size());
    std::iota(order.begin(), order.end(), 0);
    if (may_be_numbers_) std::ranges::sort(order, {}, [&](uint32_t row) { return numbers[row]; });
    std::vector<std::string> ids;
    std::vector<float> values;
    for (const uint32_t row : order) {
      ids.push_back(absl::StrCat(numbers[row]));
      const auto first = held.begin() + size_t{row} * shape_.dimensions;
      values.insert(values.end(), first, first + shape_.dimensions);
      if (ids.size() < kRowsAtOnce && row != order.back()) continue;
      GK_RETURN_IF_ERROR(
          writer_->Add(std::vector<std::string_view>(ids.begin(), ids.end()), values));
      ids.clear();
      values.clear();
    }
    return absl::OkStatus();
  }

  const std::unique_ptr<EmbeddingWriter> writer_;
  EmbeddingShape shape_;
  bool may_be_numbers_ = true;
  uint64_t rows_in_place_ = 0;
  std::vector<uint32_t> held_numbers_;
  std::vector<float> held_values_;
};

}  // namespace

std::unique_ptr<EmbeddingWriter> InOrderOfNumbers(std::unique_ptr<EmbeddingWriter> writer) {
  return std::make_unique<NumberOrder>(std::move(writer));
}

}  // namespace graphkiln
