// How the command talks: results on standard output, everything else on standard error.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_join.h"
#include "absl/time/time.h"
#include "client/formats/format.h"
#include "google/protobuf/duration.pb.h"
#include "google/protobuf/message.h"
#include "google/protobuf/timestamp.pb.h"

namespace graphkiln {

using Row = std::vector<std::string>;
using Table = std::vector<Row>;

// Writes a result. It fails if the bytes couldn't be written.
absl::Status Print(std::string_view text);

// Writes a line to standard error.
void Tell(std::string_view line);
void TellNotes(const Notes& notes);

// With a space for each control character, so that no text can break a line or steer a terminal.
std::string Printable(std::string_view text);

// Lines with aligned columns.
std::string FormatTable(const Table& table);
std::string FormatTime(const google::protobuf::Timestamp& time);
std::string FormatVersion(std::string_view name, uint32_t version);
absl::Duration ToDuration(const google::protobuf::Duration& duration);

// A line of JSON, with the proto's own field names, zeros included, and integers as numbers where
// JSON holds them exactly.
std::string ToJson(const google::protobuf::Message& message);

template <typename Message>
std::string ToJson(const std::vector<Message>& messages) {
  const auto append = [](std::string* out, const Message& message) { *out += ToJson(message); };
  return "[\n" + absl::StrJoin(messages, ",", append) + "]\n";
}

}  // namespace graphkiln
