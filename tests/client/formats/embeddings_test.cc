#include "client/formats/embedding_writer.h"
#include "client/formats/network.h"
#include "client/formats/npy.h"
#include "models/graph/status_macros.h"
#include "tests/support/files.h"
#include "tests/support/matchers.h"

namespace graphkiln {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using Ids = std::vector<std::string_view>;

auto IsInvalid(const std::string& text) {
  return FailsWith(absl::StatusCode::kInvalidArgument, text);
}

class EmbeddingsTest : public testing::Test {
 protected:
  std::string Path(std::string_view name) const { return folder_.path() / name; }

  // Row i is {i, 0.1}, and comes in a call of its own.
  absl::Status Write(std::string_view name, const Ids& ids, bool by_number = false) const {
    GK_ASSIGN_OR_RETURN(auto writer, EmbeddingWriter::Create(Path(name)));
    if (by_number) writer = InOrderOfNumbers(std::move(writer));
    GK_RETURN_IF_ERROR(writer->Begin({ids.size(), 2}));
    for (float row = 0; const std::string_view id : ids) {
      GK_RETURN_IF_ERROR(writer->Add({&id, 1}, std::vector{row++, 0.1F}));
    }
    Notes notes;
    return writer->Finish(notes);
  }

  absl::StatusOr<Graph> Read(std::string_view name, std::string_view edges) const {
    Notes notes;
    return ReadNetwork({.edges = folder_.Write("edges.csv", edges), .features = Path(name)}, {},
                       notes);
  }

  TempFolder folder_;
};

TEST_F(EmbeddingsTest, EveryFormatReadsBackAsFeatures) {
  for (const char* name : {"v.npy", "v.csv", "v.emb", "v.txt", "V.VEC"}) {
    ASSERT_OK(Write(name, {"007", "#é\"", "=a,b"}));
    const auto graph = Read(name, "source,target\n\"=a,b\",007\n");
    ASSERT_OK(graph.status()) << name;
    EXPECT_THAT(graph->node_ids(), ElementsAre("=a,b", "007", "#é\"")) << name;
    EXPECT_THAT(graph->node_features().values(), ElementsAre(2, 0.1F, 0, 0.1F, 1, 0.1F)) << name;
  }
}

TEST_F(EmbeddingsTest, NumberedNodesGoInOrderAndNeedNoIds) {
  ASSERT_OK(Write("v.npy", {"0", "2", "3", "1"}, /*by_number=*/true));
  EXPECT_THAT(ReadNpy(FileContents(Path("v.npy")))->values(),
              ElementsAre(0, 0.1F, 3, 0.1F, 1, 0.1F, 2, 0.1F));
  EXPECT_FALSE(fs::exists(Path("v.ids.txt")));

  ASSERT_OK(Write("v.npy", {"0", "2", "1", "4"}, /*by_number=*/true));
  EXPECT_EQ(FileContents(Path("v.ids.txt")), "0\n2\n1\n4\n");
  ASSERT_OK(Write("v.npy", {"1", "0"}, /*by_number=*/true));
  EXPECT_EQ(FileContents(Path("v.ids.txt")), "0\n1\n");
}

TEST_F(EmbeddingsTest, WhatAFormatCannotHoldLeavesNoFile) {
  EXPECT_THAT(Write("v.emb", {"a", "New York"}), IsInvalid("\"New York\""));
  EXPECT_THAT(Write("v.npy", {"a\nb"}), IsInvalid("use .csv"));
  EXPECT_THAT(Write("v.png", {"a"}), IsInvalid(".npy, .csv"));
  EXPECT_TRUE(fs::is_empty(folder_.path()));
}

TEST_F(EmbeddingsTest, BadFilesNameTheCause) {
  const auto read = [&](std::string_view text) {
    folder_.Write("v.emb", text);
    return Read("v.emb", "source,target\na,b\n").status();
  };
  EXPECT_OK(
      read("\xEF\xBB\xBF"
           "2 1\r\na 1 \r\n\r\nb\t2\r\n"));
  EXPECT_OK(read("3 2\na 1 2\nb 3 4\na 1 2\n"));
  EXPECT_THAT(read("3 2\na 1 2\nb 3 4\na 1 5\n"), IsInvalid("\"a\" is repeated"));
  EXPECT_THAT(read("3 2\na 1 2\nb 3 4\n"), IsInvalid("first line calls for 3"));
  EXPECT_THAT(read("2 2\na 1 2\nb 3"), IsInvalid("line 3: \"b\" has 1 values"));
  EXPECT_THAT(read("2 2\na 1 2\nb 3 nan"), IsInvalid("finite"));
  EXPECT_THAT(read("2 2\na 1 2\nc 3 4"), IsInvalid("such as \"b\""));

  ASSERT_OK(Write("v.npy", {"a", "b"}));
  folder_.Write("v.ids.txt", "a\nb\nc\n");
  EXPECT_THAT(Read("v.npy", "source,target\na,b\n"), IsInvalid("v.ids.txt has 3 ids"));
}

TEST_F(EmbeddingsTest, ReadsGraphGansStartingEmbedding) {
  const auto folder = PublicData("ca-grqc");
  if (!folder) GTEST_SKIP() << kNoData;
  Notes notes;
  const auto graph = ReadNetwork(
      {.edges = *folder / "CA-GrQc_train.txt", .features = *folder / "CA-GrQc_pre_train.emb"}, {},
      notes);
  ASSERT_OK(graph.status());
  EXPECT_EQ(graph->node_count(), 5119);
  EXPECT_EQ(graph->node_features().width(), 50);
}

}  // namespace
}  // namespace graphkiln
