#include "client/formats/rows.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "client/formats/text_file.h"

namespace graphkiln {
namespace {

bool IsBlank(char c) { return c == ' ' || c == '\t'; }

}  // namespace

RowReader::RowReader(std::string_view text, char delimiter)
    : at_(text.data()), end_(text.data() + text.size()), delimiter_(delimiter) {}

bool RowReader::Next() {
  while (at_ != end_ && status_.ok()) {
    cells_.clear();
    comment_ = {};
    line_ = next_line_;
    SkipPadding();
    if (at_ != end_ && (*at_ == '#' || *at_ == '%')) {
      comment_ = ReadBare(/*whole_line=*/true);
    } else {
      ReadCells();
    }
    EndLine();
    if (!comment_.empty() || !std::ranges::all_of(cells_, &std::string_view::empty)) {
      return status_.ok();
    }
  }
  return false;
}

void RowReader::SkipPadding() {
  while (at_ != end_ && IsBlank(*at_) && (delimiter_ != '\t' || *at_ == ' ')) ++at_;
}

void RowReader::EndLine() {
  if (at_ != end_ && *at_ == '\r') ++at_;
  if (at_ != end_ && *at_ == '\n') ++at_;
  ++next_line_;
}

void RowReader::ReadCells() {
  while (status_.ok()) {
    const char first = at_ == end_ ? '\n' : *at_;
    // NetworkX ends a row with a Python dictionary, spaces and all.
    const bool dictionary = first == '{' && delimiter_ == ' ' && cells_.size() == 2;
    cells_.push_back(first == '"' ? ReadQuoted() : ReadBare(dictionary));
    SkipPadding();
    if (AtLineEnd()) return;
    if (delimiter_ == ' ') continue;
    if (*at_++ != delimiter_) status_ = Invalid("line ", line_, ": text follows a closing quote");
    SkipPadding();
  }
}

std::string_view RowReader::ReadBare(bool whole_line) {
  const char stop = whole_line ? '\n' : delimiter_;
  const char other_stop = stop == ' ' ? '\t' : stop;
  const char* const start = at_;
  const char* end = std::find_if(
      start, end_, [=](char c) { return c == stop || c == other_stop || c == '\n' || c == '\r'; });
  at_ = end;
  while (end != start && IsBlank(end[-1])) --end;
  return {start, end};
}

std::string_view RowReader::ReadQuoted() {
  const std::string_view rest(at_ + 1, end_);
  size_t close = rest.find('"');
  while (close != std::string_view::npos && rest.substr(close).starts_with("\"\"")) {
    close = rest.find('"', close + 2);
  }
  if (close == std::string_view::npos) {
    status_ = Invalid("line ", line_, ": a quote is never closed");
    at_ = end_;
    return {};
  }
  at_ += close + 2;
  std::string_view cell = rest.substr(0, close);
  next_line_ += std::ranges::count(cell, '\n');
  if (cell.starts_with('\'') && LooksLikeFormula(cell.substr(1))) cell.remove_prefix(1);
  if (std::ranges::count(cell, '"') == 0) return cell;
  return unescaped_.emplace_back(absl::StrReplaceAll(cell, {{"\"\"", "\""}}));
}

bool LooksLikeFormula(std::string_view text) {
  const size_t first = text.find_first_not_of("' \t\r\n");
  return first != std::string_view::npos && text.find_first_of("=+-@") == first &&
         !ParseNumber(text);
}

std::string QuoteCell(std::string_view text) {
  const bool formula = LooksLikeFormula(text);
  if (!formula && text.find_first_of("\",;#% \t\r\n") == std::string_view::npos) {
    return std::string(text);
  }
  return absl::StrCat(formula ? "\"'" : "\"", absl::StrReplaceAll(text, {{"\"", "\"\""}}), "\"");
}

std::optional<double> ParseNumber(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end() || !std::isfinite(static_cast<float>(value))) {
    return std::nullopt;
  }
  return value;
}

}  // namespace graphkiln
