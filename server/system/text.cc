#include "server/system/text.h"

#include "absl/strings/str_cat.h"
#include "utf8_validity.h"

namespace graphkiln {

std::string BoundedText(std::string_view text) {
  constexpr size_t kMaxBytes = 2000;
  const std::string_view kept =
      text.substr(0, utf8_range::SpanStructurallyValid(text.substr(0, kMaxBytes)));
  return absl::StrCat(kept, kept.size() < text.size() ? "..." : "");
}

}  // namespace graphkiln
