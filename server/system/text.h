#pragma once

#include <string>
#include <string_view>

namespace graphkiln {

// Makes any text fit to be a Protobuf string or a gRPC status message: valid UTF-8, and short
// enough for gRPC's 8 KiB of metadata even if every byte must be escaped.
std::string BoundedText(std::string_view text);

}  // namespace graphkiln
