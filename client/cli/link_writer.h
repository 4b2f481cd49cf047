#pragma once

#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "client/formats/output_file.h"
#include "graphkiln/v1/links.pb.h"

namespace graphkiln {

// Writes PredictLinks' rows as CSV, with an empty score where a node is unknown.
class LinkWriter {
 public:
  // `out` must outlive this. If it is null, the rows are only counted.
  explicit LinkWriter(OutputFile* out) : out_(out) {}

  absl::Status Add(const v1::PredictLinksResponse& rows);
  // Commits the file, and tells the user what they should know of it.
  absl::Status Finish();

  uint64_t rows() const { return rows_; }
  // A reply without its rows.
  const v1::PredictLinksResponse& summary() const { return summary_; }

 private:
  OutputFile* out_;
  std::string csv_ = "source,target,score\n";
  v1::PredictLinksResponse summary_;
  uint64_t rows_ = 0;
  uint64_t unknown_ = 0;
  bool guarded_ = false;
};

}  // namespace graphkiln
