// Parquet tables, through Arrow. Its libraries take several times as long to load as the rest of
// the command, so they stay in a module that is loaded only for such a file.
#pragma once

#include <filesystem>
#include <string>

#include "absl/status/statusor.h"
#include "client/formats/columns.h"

namespace graphkiln {

// The table as CSV with a header, so that one reader serves every table. Errors don't name the
// file.
absl::StatusOr<std::string> ParquetAsCsv(const std::filesystem::path& path);

// The bytes of a file.
absl::StatusOr<std::string> ColumnsAsParquet(const Columns& columns);

// The module's entry points. `out` gets the result or, on false, the cause.
extern "C" bool GraphkilnReadParquet(const char* path, std::string* out);
extern "C" bool GraphkilnWriteParquet(const Columns* columns, std::string* out);

}  // namespace graphkiln
