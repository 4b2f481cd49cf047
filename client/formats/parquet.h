// Parquet tables, through Arrow. Its libraries take several times as long to load as the rest of
// the command, so they stay in a module that is loaded only for such a file.
#pragma once

#include <filesystem>
#include <string>

#include "absl/status/statusor.h"

namespace graphkiln {

// The table as CSV with a header, so that one reader serves every table. Errors don't name the
// file.
absl::StatusOr<std::string> ParquetAsCsv(const std::filesystem::path& path);

// The module's entry point. `out` gets the CSV or, on false, the cause.
extern "C" bool GraphkilnConvertParquet(const char* path, std::string* out);

}  // namespace graphkiln
