// Nodes' ids, which are text.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "models/kernels/random.h"

namespace graphkiln {

// The number that an id spells in plain decimal, so not for "007", if it is below `limit`.
std::optional<uint32_t> IdAsNumber(std::string_view id, uint32_t limit);

// Files and seeded results depend on these values, so they must never change.
uint64_t HashId(std::string_view id);
// The same, for the id that spells this number.
constexpr uint64_t HashId(uint32_t number) { return Mix64(number + 0x632be59bd9b4e019); }

// A user's text in quotes, for an error. It is bounded, because gRPC carries an error's message in
// a small header.
std::string QuoteText(std::string_view text);

}  // namespace graphkiln
