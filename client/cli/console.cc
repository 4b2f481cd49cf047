#include "client/cli/console.h"

#include <algorithm>
#include <iostream>

#include "absl/log/check.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "client/formats/output_file.h"
#include "google/protobuf/json/json.h"
#include "models/graph/names.h"
#include "models/graph/status_macros.h"

namespace graphkiln {

absl::Status Print(std::string_view text) {
  GK_ASSIGN_OR_RETURN(const auto out, OutputFile::Create(kStandardOutput));
  return out->Commit(text);
}

void Tell(std::string_view line) { std::cerr << Printable(line) + "\n"; }

void TellNotes(const Notes& notes) {
  for (const std::string& note : notes) Tell("note: " + note);
}

std::string Printable(std::string_view text) {
  std::string printable(text);
  std::ranges::replace_if(printable, absl::ascii_iscntrl, ' ');
  return printable;
}

std::string FormatTable(const Table& table) {
  std::vector<size_t> widths;
  for (const Row& row : table) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const Row& row : table) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i) {
      absl::StrAppendFormat(&line, "%-*s  ", widths[i], Printable(row[i]));
    }
    absl::StrAppend(&text, absl::StripTrailingAsciiWhitespace(line), "\n");
  }
  return text;
}

std::string FormatTime(const google::protobuf::Timestamp& time) {
  return absl::FormatTime("%Y-%m-%d %H:%M:%S", absl::FromUnixSeconds(time.seconds()),
                          absl::LocalTimeZone());
}

std::string FormatVersion(std::string_view name, uint32_t version) {
  return absl::StrCat(SplitAlias(name).name, "@", version);
}

absl::Duration ToDuration(const google::protobuf::Duration& duration) {
  return absl::Seconds(duration.seconds()) + absl::Nanoseconds(duration.nanos());
}

std::string ToJson(const google::protobuf::Message& message) {
  std::string json;
  CHECK_OK(
      google::protobuf::json::MessageToJsonString(message, &json,
                                                  {.always_print_fields_with_no_presence = true,
                                                   .preserve_proto_field_names = true,
                                                   .unquote_int64_if_possible = true}));
  return json + "\n";
}

}  // namespace graphkiln
