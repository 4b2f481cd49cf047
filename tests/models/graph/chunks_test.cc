#include "models/graph/chunks.h"

#include "tests/support/graphs.h"
#include "tests/support/matchers.h"

namespace graphkiln {
namespace {

// Grows every array of the message, so that one which the chunker doesn't know of fails the test.
void FillArrays(google::protobuf::Message& message) {  // NOLINT(misc-no-recursion)
  using google::protobuf::FieldDescriptor;
  const google::protobuf::Reflection& fields = *message.GetReflection();
  for (int f = 0; f < message.GetDescriptor()->field_count(); ++f) {
    const FieldDescriptor* field = message.GetDescriptor()->field(f);
    if (field->message_type() && !field->is_repeated()) {
      FillArrays(*fields.MutableMessage(&message, field));
    }
    for (int i = 0; field->is_repeated() && i < 2000; ++i) {
      switch (field->cpp_type()) {
        case FieldDescriptor::CPPTYPE_STRING:
          fields.AddString(&message, field, absl::StrCat("text", i));
          break;
        case FieldDescriptor::CPPTYPE_FLOAT:
          fields.AddFloat(&message, field, i);
          break;
        case FieldDescriptor::CPPTYPE_ENUM:
          fields.AddEnumValue(&message, field, i % 2);
          break;
        case FieldDescriptor::CPPTYPE_MESSAGE:
          google::protobuf::DownCastMessage<v1::Categories>(fields.AddMessage(&message, field))
              ->add_names(absl::StrCat("a category with a long name ", i));
          break;
        default:
          fields.AddUInt32(&message, field, i * 2'000'000U);
      }
    }
  }
}

TEST(ChunksTest, SmallAndHugeGraphsComeBackWholeFromBoundedChunks) {
  Graph huge = MakeGraph(7, {});
  huge.set_label("huge");
  FillArrays(huge);
  const std::vector<Graph> graphs = {CycleGraph(5), huge, huge, Graph(), GridGraph(9, 9)};

  Chunker chunker(1000);
  for (const Graph& graph : graphs) chunker.Add(graph);
  ChunkJoiner joiner;
  std::vector<Graph> joined;
  while (!chunker.empty()) {
    const v1::GraphChunk chunk = chunker.Take();
    EXPECT_LT(chunk.ByteSizeLong(), 1100);
    ASSERT_OK(joiner.Add(chunk, joined));
  }
  ASSERT_OK(joiner.Finish());
  ASSERT_EQ(joined.size(), graphs.size());
  for (size_t i = 0; i < graphs.size(); ++i) EXPECT_THAT(joined[i], EqualsProto(graphs[i]));
}

TEST(ChunksTest, ReportsASequenceThatEndsInsideAGraph) {
  Chunker chunker(100);
  chunker.Add(GridGraph(9, 9));
  ChunkJoiner joiner;
  std::vector<Graph> joined;
  ASSERT_OK(joiner.Add(chunker.Take(), joined));
  EXPECT_TRUE(joined.empty());
  EXPECT_THAT(joiner.Finish(), FailsWith(absl::StatusCode::kInvalidArgument, "continues"));
}

}  // namespace
}  // namespace graphkiln
