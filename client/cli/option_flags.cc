#include "client/cli/option_flags.h"

#include <cmath>
#include <limits>
#include <optional>
#include <vector>

#include "absl/log/check.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "absl/time/time.h"
#include "client/cli/console.h"
#include "client/formats/graph_files.h"
#include "client/formats/text_file.h"
#include "google/protobuf/descriptor.pb.h"
#include "google/protobuf/duration.pb.h"
#include "google/protobuf/io/tokenizer.h"
#include "google/protobuf/text_format.h"
#include "models/graph/status_macros.h"

namespace graphkiln {
namespace {

namespace pb = google::protobuf;

const pb::DescriptorPool& CommentedApi() {
  static const pb::DescriptorPool* const api = [] {
    pb::FileDescriptorSet files;
    CHECK(files.ParseFromString(ApiDescriptorSet()));
    auto* pool = new pb::DescriptorPool;
    for (const pb::FileDescriptorProto& file : files.file()) CHECK(pool->BuildFile(file));
    return pool;
  }();
  return *api;
}

std::string Dashed(std::string_view name) {
  return absl::StrReplaceAll(absl::AsciiStrToLower(name), {{"_", "-"}});
}

// What a user may type for a field, and its translation into Protobuf's text format.
struct Syntax {
  std::string name;
  std::string expected;
  std::optional<std::string> (*translate)(const Field&, std::string_view);
};

// Otherwise the server would take a zero to mean the default.
bool AllowsZero(const Field& field) {
  return field.has_presence() || field.is_repeated() || field.containing_type()->map_key();
}

template <typename Number>
std::optional<std::string> TranslateNumber(const Field& field, std::string_view text) {
  Number value{};
  if constexpr (std::is_integral_v<Number>) {
    if (!absl::SimpleAtoi(text, &value)) return std::nullopt;
  } else {
    if (!absl::SimpleAtod(text, &value) || !std::isfinite(value)) return std::nullopt;
  }
  if (value == 0 && !AllowsZero(field)) return std::nullopt;
  return std::is_integral_v<Number> ? absl::StrCat(value) : std::string(text);
}

std::optional<std::string> TranslateEnum(const Field& field, std::string_view text) {
  const pb::EnumDescriptor& type = *field.enum_type();
  for (int i = 1; i < type.value_count(); ++i) {
    const int number = type.value(i)->number();
    if (ShortName(type, number) == Dashed(text)) return absl::StrCat(number);
  }
  return std::nullopt;
}

std::optional<std::string> TranslateDuration(const Field& /*field*/, std::string_view text) {
  absl::Duration rest;
  if (!absl::ParseDuration(text, &rest)) return std::nullopt;
  if (rest <= absl::ZeroDuration() || rest == absl::InfiniteDuration()) return std::nullopt;
  const int64_t seconds = absl::IDivDuration(rest, absl::Seconds(1), &rest);
  return absl::StrFormat("{seconds: %d nanos: %d}", seconds, absl::ToInt64Nanoseconds(rest));
}

std::optional<std::string> TranslateString(const Field& /*field*/, std::string_view text) {
  return "\"" + absl::CEscape(text) + "\"";
}

std::optional<std::string> Verbatim(const Field& /*field*/, std::string_view text) {
  return std::string(text);
}

template <typename Integer>
Syntax UnsignedSyntax(const Field& field) {
  return {"N",
          absl::StrFormat("a %d-bit whole number, at least %d",
                          std::numeric_limits<Integer>::digits, AllowsZero(field) ? 0 : 1),
          TranslateNumber<Integer>};
}

Syntax EnumSyntax(const pb::EnumDescriptor& type) {
  std::vector<std::string> names;
  for (int i = 1; i < type.value_count(); ++i) {
    names.push_back(ShortName(type, type.value(i)->number()));
  }
  return {absl::StrJoin(names, "|"), "one of " + absl::StrJoin(names, ", "), TranslateEnum};
}

Syntax SyntaxOfValue(const Field& field) {
  switch (field.cpp_type()) {
    case Field::CPPTYPE_BOOL:
      return {"", "true or false", Verbatim};
    case Field::CPPTYPE_UINT32:
      return UnsignedSyntax<uint32_t>(field);
    case Field::CPPTYPE_UINT64:
      return UnsignedSyntax<uint64_t>(field);
    case Field::CPPTYPE_INT32:
    case Field::CPPTYPE_INT64:
      return {"N", AllowsZero(field) ? "a whole number" : "a whole number other than 0",
              TranslateNumber<int64_t>};
    case Field::CPPTYPE_FLOAT:
    case Field::CPPTYPE_DOUBLE:
      return {"X", AllowsZero(field) ? "a number" : "a number other than 0",
              TranslateNumber<double>};
    case Field::CPPTYPE_ENUM:
      return EnumSyntax(*field.enum_type());
    case Field::CPPTYPE_STRING:
      return {"TEXT", "text", TranslateString};
    case Field::CPPTYPE_MESSAGE:
      break;
  }
  if (field.message_type() == pb::Duration::descriptor()) {
    return {"DURATION", "a duration above zero, such as 90s, 10m or 1h30m", TranslateDuration};
  }
  return {"{...}", "a message in Protobuf's text format", Verbatim};
}

std::optional<std::string> TranslateEntry(const Field& field, std::string_view text) {
  const size_t equals = text.rfind('=');
  if (equals == std::string_view::npos) return std::nullopt;
  const auto translate = [](const Field* part, std::string_view words) {
    return SyntaxOfValue(*part).translate(*part, words);
  };
  const auto key = translate(field.message_type()->map_key(), text.substr(0, equals));
  const auto value = translate(field.message_type()->map_value(), text.substr(equals + 1));
  if (!key || !value) return std::nullopt;
  return absl::StrFormat("{key: %s value: %s}", *key, *value);
}

// Of one item, if the field is a list or a map.
Syntax SyntaxOf(const Field& field) {
  if (!field.is_map()) return SyntaxOfValue(field);
  const Syntax value = SyntaxOfValue(*field.message_type()->map_value());
  return {"KEY=" + value.name, "KEY=VALUE, where a value is " + value.expected, TranslateEntry};
}

// A message in text format has commas of its own, so its flag is repeated instead.
bool TakesCommas(const Field& field) {
  return field.is_map() || (field.is_repeated() && field.message_type() == nullptr);
}

bool IsGraph(const Field& field) { return field.message_type() == Graph::descriptor(); }

absl::Status SetFromFile(const Field& field, std::string_view path, pb::Message& message) {
  Notes notes;
  GK_ASSIGN_OR_RETURN(const std::vector<Graph> graphs, ReadGraphs(path, &notes));
  if (graphs.size() != 1)
    return Invalid(path, " holds ", graphs.size(), " graphs, but must hold one");
  TellNotes(notes);
  message.GetReflection()->MutableMessage(&message, &field)->CopyFrom(graphs.front());
  return absl::OkStatus();
}

}  // namespace

bool HoldsFlags(const Field& field) {
  return field.message_type() != nullptr && !field.is_repeated() && !IsGraph(field) &&
         field.message_type() != pb::Duration::descriptor();
}

std::string FlagName(const Field& field) { return "--" + Dashed(field.name()); }

std::string FlagValueName(const Field& field) {
  if (IsGraph(field)) return "FILE";
  return SyntaxOf(field).name + (TakesCommas(field) ? ",..." : "");
}

std::string FlagHelp(const Field& field) {
  const pb::Descriptor* type =
      CommentedApi().FindMessageTypeByName(field.containing_type()->full_name());
  pb::SourceLocation source;
  for (int i = field.index(); i >= 0 && source.leading_comments.empty(); --i) {
    type->field(i)->GetSourceLocation(&source);
  }
  absl::RemoveExtraAsciiWhitespace(&source.leading_comments);
  return absl::StrReplaceAll(source.leading_comments, {{"\n", " "}});
}

absl::Status SetFromFlag(const Field& field, std::string_view text, pb::Message& message) {
  if (IsGraph(field)) return InContext(SetFromFile(field, text, message), FlagName(field));
  // Without a collector, the parser would also write its complaint to the log.
  struct : pb::io::ErrorCollector {
    void RecordError(int /*line*/, int /*column*/, std::string_view /*message*/) override {}
  } silence;
  pb::TextFormat::Parser parser;
  parser.RecordErrorsTo(&silence);
  const Syntax syntax = SyntaxOf(field);
  std::vector<std::string_view> items = {text};
  if (TakesCommas(field)) items = absl::StrSplit(text, ',');
  for (const std::string_view item : items) {
    const std::optional<std::string> value =
        syntax.translate(field, items.size() > 1 ? absl::StripAsciiWhitespace(item) : item);
    if (value && parser.ParseFieldValueFromString(*value, &field, &message)) continue;
    return absl::InvalidArgumentError(
        absl::StrFormat("%s is %s, but %smust be %s", FlagName(field), Excerpt(text),
                        TakesCommas(field) ? "each item " : "", syntax.expected));
  }
  return absl::OkStatus();
}

std::string ShortName(const pb::EnumDescriptor& type, int number) {
  const pb::EnumValueDescriptor* value = type.FindValueByNumber(number);
  if (value == nullptr) return absl::StrCat(number);
  // Every enum begins with PREFIX_UNSPECIFIED.
  const std::string_view prefix = absl::StripSuffix(type.value(0)->name(), "UNSPECIFIED");
  return Dashed(absl::StripPrefix(value->name(), prefix));
}

}  // namespace graphkiln
