#include "client/drawing/markup.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"

namespace graphkiln {

std::string EscapeMarkup(std::string_view text) {
  std::string escaped = absl::StrReplaceAll(
      text, {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&#39;"}});
  std::ranges::replace_if(escaped, absl::ascii_iscntrl, ' ');  // XML can't hold them.
  return escaped;
}

std::string OpenSvg(int width, int height) {
  return absl::StrFormat(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="%1$d" height="%2$d" viewBox="0 0 %1$d %2$d")"
      R"( font-family="sans-serif" font-size="11" fill="#475569">)"
      R"(<rect width="%1$d" height="%2$d" fill="#fff"/>)",
      width, height);
}

std::string SvgText(double x, double y, std::string_view anchor, std::string_view text) {
  return absl::StrFormat(R"(<text x="%.1f" y="%.1f" text-anchor="%s">%s</text>)", x, y, anchor,
                         EscapeMarkup(text));
}

std::string_view Color(int index) {
  static constexpr std::array kColors = {"#1d5fa8", "#d9620f", "#2e8b4f", "#c22f4a", "#7b4fb8",
                                         "#0e9aa7", "#b89b00", "#d864b0", "#7a5230", "#222222"};
  return kColors[index % kColors.size()];
}

}  // namespace graphkiln
