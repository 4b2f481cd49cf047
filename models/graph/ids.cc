#include "models/graph/ids.h"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <limits>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"

namespace graphkiln {

std::optional<uint32_t> IdAsNumber(std::string_view id, uint32_t limit) {
  uint32_t number = 0;
  const auto [end, error] = std::from_chars(id.begin(), id.end(), number);
  const bool plain = error == std::errc() && end == id.end() && (id[0] != '0' || id.size() == 1);
  return plain && number < limit ? std::optional(number) : std::nullopt;
}

uint64_t HashId(std::string_view id) {
  if (const auto number = IdAsNumber(id, std::numeric_limits<uint32_t>::max())) {
    return HashId(*number);
  }
  uint64_t hash = Mix64(~id.size());
  for (size_t at = 0; at < id.size(); at += sizeof(uint64_t)) {
    uint64_t word = 0;
    std::memcpy(&word, &id[at], std::min(sizeof(word), id.size() - at));
    hash = Mix64(hash ^ word);
  }
  return hash;
}

std::string QuoteText(std::string_view text) {
  size_t shown = std::min<size_t>(text.size(), 80);
  while (shown > 0 && shown < text.size() && (text[shown] & 0xc0) == 0x80) --shown;  // Mid-letter.
  return absl::StrCat("\"", absl::Utf8SafeCHexEscape(text.substr(0, shown)),
                      shown < text.size() ? "...\"" : "\"");
}

}  // namespace graphkiln
