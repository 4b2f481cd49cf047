// Several files and the flags to read them with, as one input of a fuzzer:
//
//   --directed
//   === edges.csv
//   a,b
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "client/formats/format.h"
#include "tests/support/files.h"

namespace graphkiln {

// Writes the files to a folder of its own, but for Parquet files and names that could lead out of
// it.
class FileBundle {
 public:
  explicit FileBundle(std::string_view input);

  const std::filesystem::path& folder() const { return folder_.path(); }
  // The first file whose name starts like this, or empty.
  std::string Path(std::string_view start) const;

  // The word after this flag, or empty.
  std::string Flag(std::string_view name) const;
  ReadOptions Options() const;

 private:
  TempFolder folder_;
  std::vector<std::string> flags_;
  std::vector<std::string> names_;
};

}  // namespace graphkiln
