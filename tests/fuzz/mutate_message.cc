#include "tests/fuzz/mutate_message.h"

#include <algorithm>
#include <array>
#include <random>

#include "google/protobuf/io/tokenizer.h"
#include "google/protobuf/text_format.h"
#include "tests/fuzz/fuzzer.h"

namespace graphkiln {
namespace {

using google::protobuf::Message;
using google::protobuf::Reflection;
using google::protobuf::TextFormat;
using Field = google::protobuf::FieldDescriptor;

constexpr std::array kIntegers = {"0", "1", "2", "3", "4", "5", "64", "2147483648", "4294967295"};
constexpr std::array kReals = {"0", "-0.0", "1", "2", "0.5", "-1", "3e38", "1e-45", "inf", "nan"};
constexpr std::array kTexts = {"''",  "'a'", "'b'",  "'c'",   "'x'",        "'y'",       "'0'",
                               "'1'", "'3'", "'03'", "'0/a'", "'source:a'", "'target:a'"};

struct Silence : google::protobuf::io::ErrorCollector {
  void RecordError(int /*line*/, int /*column*/, std::string_view /*message*/) override {}
};

const char* AnyValue(const Field& field, std::minstd_rand& random) {
  const auto any = [&](const auto& values) { return values[random() % values.size()]; };
  switch (field.cpp_type()) {
    case Field::CPPTYPE_BOOL:
      return random() % 2 ? "true" : "false";
    case Field::CPPTYPE_STRING:
      return any(kTexts);
    case Field::CPPTYPE_FLOAT:
    case Field::CPPTYPE_DOUBLE:
      return any(kReals);
    case Field::CPPTYPE_ENUM:
      return kIntegers[random() % 6];
    default:
      return any(kIntegers);
  }
}

// Changes one field, and returns null, or else returns a message within to change.
Message* MutateOrDescend(Message& message, std::minstd_rand& random) {
  const Reflection& fields = *message.GetReflection();
  const auto& type = *message.GetDescriptor();
  const Field* field = type.field(random() % type.field_count());
  const int size = field->is_repeated() ? fields.FieldSize(message, field) : 0;
  const int choice = random() % 10;
  if (choice == 0) {
    fields.ClearField(&message, field);
  } else if (choice == 1 && size > 0) {
    fields.RemoveLast(&message, field);
  } else if (field->cpp_type() != Field::CPPTYPE_MESSAGE) {
    TextFormat::ParseFieldValueFromString(AnyValue(*field, random), field, &message);
    if (size == 0 || choice < 5) return nullptr;
    // The new value replaces an old one.
    fields.SwapElements(&message, field, random() % size, size);
    fields.RemoveLast(&message, field);
  } else if (!field->is_repeated()) {
    return fields.MutableMessage(&message, field);
  } else if (size == 0) {
    return fields.AddMessage(&message, field);
  } else {
    Message* item = fields.MutableRepeatedMessage(&message, field, random() % size);
    if (choice > 2) return item;
    fields.AddMessage(&message, field)->CopyFrom(*item);
  }
  return nullptr;
}

}  // namespace

std::optional<v1::GraphChunk> ParseChunk(std::string_view text) {
  Silence silence;
  TextFormat::Parser parser;
  parser.RecordErrorsTo(&silence);
  v1::GraphChunk chunk;
  if (!parser.ParseFromString(text, &chunk)) return std::nullopt;
  const auto small = [](const Graph& graph) { return graph.node_count() <= kMaxFuzzedNodes; };
  return std::ranges::all_of(chunk.graphs(), small) ? std::optional(chunk) : std::nullopt;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t room, unsigned seed) {
  v1::GraphChunk chunk =
      ParseChunk({reinterpret_cast<const char*>(data), size}).value_or(v1::GraphChunk());
  std::minstd_rand random(seed);
  for (Message* message = &chunk; message != nullptr;) message = MutateOrDescend(*message, random);
  TextFormat::Printer printer;
  printer.SetSingleLineMode(true);
  printer.SetUseShortRepeatedPrimitives(true);
  std::string text;
  if (!printer.PrintToString(chunk, &text) || text.size() > room) return size;
  std::ranges::copy(text, data);
  return text.size();
}

}  // namespace graphkiln
