#include "client/formats/text_file.h"

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "models/graph/status_macros.h"

namespace graphkiln {

absl::StatusOr<std::string> ReadText(const std::filesystem::path& path) {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  if (file == nullptr) return absl::ErrnoToStatus(errno, "can't open it");
  std::string text;
  std::array<char, 1 << 16> block;
  while (const size_t size = std::fread(block.data(), 1, block.size(), file.get())) {
    text.append(block.data(), size);
  }
  if (std::ferror(file.get())) return absl::ErrnoToStatus(errno, "can't read it");
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  if (text.find('\0') != std::string::npos) {
    return absl::InvalidArgumentError("it has zero bytes, so it isn't text; save it as UTF-8");
  }
  return text;
}

absl::Status ForEachLine(std::string_view text,
                         absl::FunctionRef<absl::Status(std::string_view)> visit) {
  int64_t number = 0;
  for (const std::string_view part : absl::StrSplit(text, '\n')) {
    for (std::string_view line : absl::StrSplit(absl::StripSuffix(part, "\r"), '\r')) {
      ++number;
      line = absl::StripAsciiWhitespace(line);
      if (!line.empty()) GK_RETURN_IF_ERROR(InContext(visit(line), "line ", number));
    }
  }
  return absl::OkStatus();
}

std::string Excerpt(std::string_view text) {
  constexpr size_t kLength = 40;
  return absl::StrCat("\"", absl::CHexEscape(text.substr(0, kLength)),
                      text.size() > kLength ? "...\"" : "\"");
}

}  // namespace graphkiln
