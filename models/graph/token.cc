#include "models/graph/token.h"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <fstream>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "models/graph/status_macros.h"

namespace graphkiln {
namespace {

constexpr size_t kMaxTokenBytes = 4096;
constexpr size_t kMaxFileBytes = size_t{1} << 20;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

}  // namespace

absl::StatusOr<Token> Token::Parse(std::string_view text) {
  text = absl::StripAsciiWhitespace(absl::StripPrefix(text, kByteOrderMark));
  if (text.size() <= kMaxTokenBytes && std::ranges::all_of(text, absl::ascii_isprint)) {
    return Token(std::string(text));
  }
  return absl::InvalidArgumentError(absl::StrCat("the token must be one line of ASCII, of up to ",
                                                 kMaxTokenBytes,
                                                 " characters; `openssl rand -hex 32` makes one"));
}

absl::StatusOr<Token> Token::Find(const std::string& file) {
  if (file.empty()) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing changes the environment once threads run.
    const char* text = std::getenv(kTokenVariable);
    return Parse(text == nullptr ? "" : text);
  }
  GK_ASSIGN_OR_RETURN(const std::string text, ReadCredentialFile("--token-file", file));
  absl::StatusOr<Token> token = Parse(text);
  if (!token.ok()) return InContext(token.status(), "--token-file ", file);
  if (!token->empty()) return token;
  return absl::InvalidArgumentError(absl::StrCat("--token-file ", file, " holds no token"));
}

absl::StatusOr<std::string> ReadCredentialFile(std::string_view flag, const std::string& path) {
  std::string text(kMaxFileBytes, '\0');
  std::ifstream file(path);
  file.read(text.data(), text.size());
  if (!file.good() && !file.eof()) {
    return absl::ErrnoToStatus(errno, absl::StrCat("can't read ", flag, " ", path));
  }
  return text.substr(0, file.gcount());
}

}  // namespace graphkiln
