#include "tests/fuzz/file_bundle.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"

namespace graphkiln {
namespace {

bool IsWritten(std::string_view name) {
  const auto plain = [](char c) { return absl::ascii_isalnum(c) || c == '_' || c == '.'; };
  return !name.empty() && name.size() < 40 && !name.starts_with('.') &&
         std::ranges::all_of(name, plain) && !absl::EndsWithIgnoreCase(name, ".parquet");
}

}  // namespace

FileBundle::FileBundle(std::string_view input) {
  const std::vector<std::string_view> parts = absl::StrSplit(input, "=== ");
  flags_ = absl::StrSplit(parts[0], absl::ByAsciiWhitespace(), absl::SkipEmpty());
  for (const std::string_view part : std::span(parts).subspan(1)) {
    const std::pair<std::string, std::string> file = absl::StrSplit(part, absl::MaxSplits('\n', 1));
    if (!IsWritten(file.first)) continue;
    folder_.Write(file.first, file.second);
    names_.push_back(file.first);
  }
}

std::string FileBundle::Path(std::string_view start) const {
  for (const std::string& name : names_) {
    if (name.starts_with(start)) return folder() / name;
  }
  return "";
}

std::string FileBundle::Flag(std::string_view name) const {
  const auto flag = std::ranges::find(flags_, name);
  return flags_.end() - flag > 1 ? flag[1] : "";
}

ReadOptions FileBundle::Options() const {
  const auto has = [&](std::string_view flag) { return std::ranges::count(flags_, flag) > 0; };
  ReadOptions options = {Flag("--source"), Flag("--target"), Flag("--weight")};
  if (has("--header") || has("--no-header")) options.header = has("--header");
  if (has("--directed") || has("--undirected")) options.directed = has("--directed");
  options.bipartite = has("--bipartite");
  return options;
}

}  // namespace graphkiln
