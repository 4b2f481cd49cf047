// A text file with an id on each line, exactly as it is spelt. It has no header and no quotes.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/formats/format.h"

namespace graphkiln {

// Passes over empty lines. There is at least one id. Errors don't name the file.
absl::StatusOr<std::vector<std::string>> ReadIdList(const std::filesystem::path& path);

// Where the ids of a .npy file's rows are kept.
std::filesystem::path IdsFileOf(std::filesystem::path npy);

// Those ids, or none if the matrix isn't a .npy file with such a file beside it.
absl::StatusOr<std::vector<std::string>> ReadIdsBeside(const std::string& matrix, size_t rows,
                                                       Notes& notes);

}  // namespace graphkiln
