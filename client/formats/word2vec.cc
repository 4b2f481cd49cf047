#include "client/formats/word2vec.h"

#include <optional>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "client/formats/rows.h"
#include "client/formats/text_file.h"
#include "models/graph/status_macros.h"

namespace graphkiln {
namespace {

struct Counts {
  uint32_t rows = 0;
  uint32_t width = 0;
};

Cells Words(std::string_view line) {
  return absl::StrSplit(line, absl::ByAsciiWhitespace(), absl::SkipEmpty());
}

std::optional<Counts> ParseCounts(const Cells& words) {
  Counts counts;
  const bool parsed = words.size() == 2 && absl::SimpleAtoi(words[0], &counts.rows) &&
                      absl::SimpleAtoi(words[1], &counts.width) && counts.width > 0;
  return parsed ? std::optional(counts) : std::nullopt;
}

absl::Status AddRow(const Cells& words, NamedRows& rows) {
  if (words.size() - 1 != rows.matrix.width()) {
    return Invalid(Excerpt(words[0]), " has ", words.size() - 1,
                   " values, but the first line calls for ", rows.matrix.width(),
                   "; the file is cut off, or the id has a space");
  }
  rows.ids.emplace_back(words[0]);
  for (const std::string_view word : std::span(words).subspan(1)) {
    const std::optional<double> value = ParseNumber(word);
    if (!value) return Invalid(Excerpt(word), " isn't a finite number such as 1234.5");
    rows.matrix.add_values(*value);
  }
  return absl::OkStatus();
}

}  // namespace

bool IsWord2VecEnding(std::string_view ending) {
  return ending == ".emb" || ending == ".vec" || ending == ".txt";
}

bool IsWord2Vec(std::string_view path, std::string_view text) {
  const bool named =
      absl::EndsWithIgnoreCase(path, ".emb") || absl::EndsWithIgnoreCase(path, ".vec");
  std::optional<Counts> counts;
  for (const std::string_view line :
       absl::StrSplit(text, absl::ByAnyChar("\r\n"), absl::SkipWhitespace())) {
    if (counts) return named || (counts->width > 1 && Words(line).size() - 1 == counts->width);
    counts = ParseCounts(Words(line));
    if (!counts) break;
  }
  return false;
}

absl::StatusOr<NamedRows> ReadWord2Vec(std::string_view text) {
  NamedRows rows;
  std::optional<Counts> counts;
  GK_RETURN_IF_ERROR(ForEachLine(text, [&](std::string_view line) {
    if (counts) return AddRow(Words(line), rows);
    counts = ParseCounts(Words(line));
    if (!counts) return Invalid("word2vec text begins with its numbers of rows and of columns");
    rows.matrix.set_width(counts->width);
    return absl::OkStatus();
  }));
  if (rows.ids.size() == counts.value_or(Counts()).rows) return rows;
  return Invalid("it has ", rows.ids.size(), " rows, but its first line calls for ",
                 counts.value_or(Counts()).rows);
}

}  // namespace graphkiln
