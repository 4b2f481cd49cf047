#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"

namespace graphkiln {

inline constexpr const char* kTokenVariable = "GRAPHKILN_TOKEN";
// The answer to --token.
inline constexpr const char* kNoTokenFlag =
    "other users can read a command line, so there is no --token; set GRAPHKILN_TOKEN or give "
    "--token-file";

// The secret that a client and a server share, or none. It is always fit for an HTTP header, and no
// error quotes it.
class Token {
 public:
  Token() = default;

  // Space around the text is ignored, and blank text gives no token.
  static absl::StatusOr<Token> Parse(std::string_view text);

  // The token in `file`, which must have one, or with no file that in GRAPHKILN_TOKEN, if any.
  static absl::StatusOr<Token> Find(const std::string& file);

  bool empty() const { return secret_.empty(); }
  const std::string& secret() const { return secret_; }

 private:
  explicit Token(std::string secret) : secret_(std::move(secret)) {}

  std::string secret_;
};

// The start of a file of credentials, which is all of any real one. `flag` names it in errors.
absl::StatusOr<std::string> ReadCredentialFile(std::string_view flag, const std::string& path);

}  // namespace graphkiln
