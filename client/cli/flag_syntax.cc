#include "client/cli/flag_syntax.h"

#include <cmath>
#include <limits>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/time/time.h"
#include "google/protobuf/duration.pb.h"

namespace graphkiln {
namespace {

namespace pb = google::protobuf;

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

}  // namespace

Syntax SyntaxOf(const Field& field) {
  if (!field.is_map()) return SyntaxOfValue(field);
  const Syntax value = SyntaxOfValue(*field.message_type()->map_value());
  return {"KEY=" + value.name, "KEY=VALUE, where a value is " + value.expected, TranslateEntry};
}

std::string Dashed(std::string_view name) {
  return absl::StrReplaceAll(absl::AsciiStrToLower(name), {{"_", "-"}});
}

}  // namespace graphkiln
