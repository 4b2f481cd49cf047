#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"

namespace graphkiln {

// The whole of a file or pipe, less any UTF-8 byte-order mark. Errors don't name the file.
absl::StatusOr<std::string> ReadText(const std::filesystem::path& path);

// Visits each line that isn't blank, without the white space around it. Stops at the first error,
// and puts the line's number before its message.
absl::Status ForEachLine(std::string_view text,
                         absl::FunctionRef<absl::Status(std::string_view)> visit);

// The start of some input, quoted and escaped for a message.
std::string Excerpt(std::string_view text);

}  // namespace graphkiln
