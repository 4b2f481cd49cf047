// Writes vectors with their ids, as .npy, CSV or word2vec text. docs/file-formats.md has the
// layouts.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "client/formats/format.h"

namespace graphkiln {

struct EmbeddingShape {
  uint64_t rows = 0;
  uint32_t dimensions = 0;
  int ids_per_row = 1;  // A pair of nodes has two.
};

// Rows go to the file as they come, and it appears on Finish or not at all. Not thread-safe.
class EmbeddingWriter {
 public:
  // The format is that of the ending `format`, or else of the path, and CSV for a stream.
  static absl::StatusOr<std::unique_ptr<EmbeddingWriter>> Create(const std::filesystem::path& path,
                                                                 std::string_view format = "");
  virtual ~EmbeddingWriter() = default;

  // Call it once, first.
  virtual absl::Status Begin(const EmbeddingShape& shape) = 0;
  // Whole rows, and their ids.
  virtual absl::Status Add(std::span<const std::string_view> ids,
                           std::span<const float> values) = 0;
  virtual absl::Status Finish(Notes& notes) = 0;
};

// For rows of different nodes, in no order that matters. If their ids are the numbers 0..n-1, row i
// of the file is node i. Rows that come out of that order are held until it's known whether they
// are.
std::unique_ptr<EmbeddingWriter> InOrderOfNumbers(std::unique_ptr<EmbeddingWriter> writer);

}  // namespace graphkiln
