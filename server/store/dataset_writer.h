#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "graphkiln/v1/dataset.pb.h"
#include "models/graph/chunks.h"
#include "server/store/store.h"

namespace graphkiln {

// Admits graphs and writes them to a staging folder, holding only about a chunk and two graphs in
// memory. Not thread-safe.
class DatasetWriter {
 public:
  static absl::StatusOr<std::unique_ptr<DatasetWriter>> Create(const Store& store);

  absl::Status Add(Graph graph);

  // Puts the graphs on disk and gives up their folder. An empty set is an error.
  absl::StatusOr<Staging> Finish();

  // Finishes, and makes the graphs the next version of a dataset. A single graph gets an index.
  absl::StatusOr<v1::Dataset> Publish(const Store& store, std::string_view name);

  const v1::DataSummary& summary() const { return summary_; }

 private:
  DatasetWriter(Staging staging, File file)
      : staging_(std::move(staging)), file_(std::move(file)) {}

  absl::Status Write(std::string_view bytes);
  absl::Status WriteChunk();
  absl::Status WriteLatest();

  Staging staging_;
  File file_;
  std::optional<Graph> latest_;  // Held back, since it may be the only one.
  Chunker chunker_;
  v1::DataSummary summary_;
  uint64_t bytes_ = 0;
};

}  // namespace graphkiln
