#include "models/graph/names.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "models/graph/ids.h"
#include "models/graph/status_macros.h"

namespace graphkiln {
namespace {

constexpr size_t kMaxNameLength = 64;

}  // namespace

absl::Status ValidateName(std::string_view field, std::string_view name) {
  const auto allowed = [](char c) {
    return absl::ascii_isalnum(c) || c == '.' || c == '_' || c == '-';
  };
  if (!name.empty() && name.size() <= kMaxNameLength && absl::ascii_isalnum(name.front()) &&
      std::ranges::all_of(name, allowed)) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(
      absl::StrFormat("%s is %s, but a name must be 1 to %d letters, digits, '.', '_' and '-', and "
                      "begin with a letter or a digit",
                      field, QuoteText(name), kMaxNameLength));
}

absl::StatusOr<VersionedName> ParseVersionedName(std::string_view field, std::string_view text) {
  const size_t at = text.find('@');
  VersionedName parsed{.name = std::string(text.substr(0, at))};
  GK_RETURN_IF_ERROR(ValidateName(field, parsed.name));
  if (at != std::string_view::npos &&
      (!absl::SimpleAtoi(text.substr(at + 1), &parsed.version) || parsed.version == 0)) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "%s is %s, but the version after '@' must be a number from 1 up", field, QuoteText(text)));
  }
  return parsed;
}

AliasedName SplitAlias(std::string_view text) {
  const size_t at = text.find('@');
  if (at == std::string_view::npos || at + 1 == text.size()) return {.name = text};
  return {text.substr(0, at), text.substr(at + 1)};
}

absl::Status ValidateAlias(std::string_view field, std::string_view alias) {
  GK_RETURN_IF_ERROR(ValidateName(field, alias));
  if (absl::ascii_isalpha(alias.front())) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrFormat("%s is %s, but an alias must begin with a letter; a number goes in `version`",
                      field, QuoteText(alias)));
}

absl::Status ValidateModelName(std::string_view field, std::string_view text) {
  const auto [name, alias] = SplitAlias(text);
  GK_RETURN_IF_ERROR(ValidateName(field, name));
  return alias.empty() ? absl::OkStatus() : ValidateAlias(absl::StrCat(field, "'s alias"), alias);
}

absl::StatusOr<VersionedName> ParseModelName(std::string_view field, std::string_view text) {
  const std::string_view alias = SplitAlias(text).alias;
  if (alias.empty() || !absl::ascii_isalpha(alias.front())) return ParseVersionedName(field, text);
  GK_RETURN_IF_ERROR(ValidateModelName(field, text));
  return VersionedName{.name = std::string(text)};
}

}  // namespace graphkiln
