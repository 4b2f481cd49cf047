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
#include "absl/strings/strip.h"
#include "absl/time/time.h"
#include "client/formats/text_file.h"
#include "google/protobuf/descriptor.pb.h"
#include "google/protobuf/duration.pb.h"
#include "google/protobuf/io/tokenizer.h"
#include "google/protobuf/text_format.h"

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

template <typename Number>
std::optional<std::string> TranslateNumber(const Field& field, std::string_view text) {
  Number value{};
  if constexpr (std::is_integral_v<Number>) {
    if (!absl::SimpleAtoi(text, &value)) return std::nullopt;
  } else {
    if (!absl::SimpleAtod(text, &value) || !std::isfinite(value)) return std::nullopt;
  }
  if (value == 0 && !field.has_presence()) return std::nullopt;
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
                          std::numeric_limits<Integer>::digits, field.has_presence() ? 0 : 1),
          TranslateNumber<Integer>};
}

Syntax EnumSyntax(const pb::EnumDescriptor& type) {
  std::vector<std::string> names;
  for (int i = 1; i < type.value_count(); ++i) {
    names.push_back(ShortName(type, type.value(i)->number()));
  }
  return {absl::StrJoin(names, "|"), "one of " + absl::StrJoin(names, ", "), TranslateEnum};
}

Syntax SyntaxOf(const Field& field) {
  switch (field.cpp_type()) {
    case Field::CPPTYPE_BOOL:
      return {"", "true or false", Verbatim};
    case Field::CPPTYPE_UINT32:
      return UnsignedSyntax<uint32_t>(field);
    case Field::CPPTYPE_UINT64:
      return UnsignedSyntax<uint64_t>(field);
    case Field::CPPTYPE_INT32:
    case Field::CPPTYPE_INT64:
      return {"N", field.has_presence() ? "a whole number" : "a whole number other than 0",
              TranslateNumber<int64_t>};
    case Field::CPPTYPE_FLOAT:
    case Field::CPPTYPE_DOUBLE:
      return {"X", field.has_presence() ? "a number" : "a number other than 0",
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

}  // namespace

std::string FlagName(const Field& field) { return "--" + Dashed(field.name()); }

std::string FlagValueName(const Field& field) { return SyntaxOf(field).name; }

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
  // Without a collector, the parser would also write its complaint to the log.
  struct : pb::io::ErrorCollector {
    void RecordError(int /*line*/, int /*column*/, std::string_view /*message*/) override {}
  } silence;
  pb::TextFormat::Parser parser;
  parser.RecordErrorsTo(&silence);
  const Syntax syntax = SyntaxOf(field);
  const std::optional<std::string> value = syntax.translate(field, text);
  if (value && parser.ParseFieldValueFromString(*value, &field, &message)) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrFormat("%s is %s, but must be %s", FlagName(field), Excerpt(text), syntax.expected));
}

std::string ShortName(const pb::EnumDescriptor& type, int number) {
  const pb::EnumValueDescriptor* value = type.FindValueByNumber(number);
  if (value == nullptr) return absl::StrCat(number);
  // Every enum begins with PREFIX_UNSPECIFIED.
  const std::string_view prefix = absl::StripSuffix(type.value(0)->name(), "UNSPECIFIED");
  return Dashed(absl::StripPrefix(value->name(), prefix));
}

}  // namespace graphkiln
