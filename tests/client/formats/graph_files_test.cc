#include "client/formats/graph_files.h"

#include <sys/stat.h>

#include <thread>

#include "client/formats/svg_sheet.h"
#include "tests/support/files.h"
#include "tests/support/graphs.h"
#include "tests/support/matchers.h"

namespace graphkiln {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::Property;
using ::testing::SizeIs;

constexpr auto kInvalid = absl::StatusCode::kInvalidArgument;

class GraphFilesTest : public testing::Test {
 protected:
  fs::path Path(std::string_view name) const { return folder_.path() / name; }
  int FileCount() const { return std::distance(fs::directory_iterator(folder_.path()), {}); }

  TempFolder folder_;
};

auto HasNodes(int count) { return Property(&Graph::node_count, count); }

TEST_F(GraphFilesTest, ReadsAFileAsWindowsSavesIt) {
  ASSERT_OK_AND_ASSIGN(const auto clean, ReadGraphs(folder_.Write("a.g6", "DQc\nA_\n")));
  ASSERT_OK_AND_ASSIGN(
      const auto saved,
      ReadGraphs(folder_.Write("B.G6", "\xEF\xBB\xBF\r\nDQc \t\r\n\r\n>>graph6<<\rA_")));
  EXPECT_THAT(saved, ElementsAre(EqualsProto(clean[0]), EqualsProto(clean[1])));
}

TEST_F(GraphFilesTest, ReadsAFolderInOrderAndNotesWhatItSkips) {
  folder_.Write("b.s6", ":Fa@x^\n");
  folder_.Write("a/inner.g6", "A_\n");
  folder_.Write("c.json", R"({"nodes": [{"id": 1}], "links": []})");
  folder_.Write("README", "words");
  folder_.Write(".hidden.g6", "words");
  Notes notes;
  ASSERT_OK_AND_ASSIGN(const auto graphs, ReadGraphs(folder_.path(), &notes));
  EXPECT_THAT(graphs, ElementsAre(HasNodes(2), HasNodes(7), HasNodes(1)));
  EXPECT_THAT(notes, ElementsAre(HasSubstr("README: not read")));
}

TEST_F(GraphFilesTest, ErrorsNameTheFile) {
  EXPECT_THAT(ReadGraphs(folder_.path()), FailsWith(kInvalid, "holds no graphs"));
  EXPECT_THAT(ReadGraphs(Path("no.g6")), FailsWith(absl::StatusCode::kNotFound, "no.g6"));
  EXPECT_THAT(ReadGraphs(folder_.Write("a.g6", "\n")), FailsWith(kInvalid, "a.g6 holds no graphs"));
  EXPECT_THAT(ReadGraphs(folder_.Write("b.g6", "A_\nDQ")), FailsWith(kInvalid, "b.g6: line 2:"));
  EXPECT_THAT(ReadGraphs(folder_.Write("c.doc", "A_")), FailsWith(kInvalid, "c.doc: its ending"));
}

TEST_F(GraphFilesTest, RefusesToLoseAnythingAndNamesAFormatThatKeepsIt) {
  Graph directed = CycleGraph(3);
  directed.set_directed(true);
  Graph labelled = CycleGraph(3);
  labelled.set_label("x");
  Graph weighted = MakeGraph(2, {{0, 1}});
  weighted.add_edge_weights(2);
  for (const auto& [graph, message] : std::vector<std::pair<Graph, std::string>>{
           {directed, "direction, which .g6 can't hold; use .jsonl"},
           {labelled, "labels, which .g6 can't hold; use .jsonl"},
           {weighted, "edge weights, which .g6 can't hold; use .jsonl"},
           {MakeGraph(1, {{0, 0}}), "self-loops, which .g6 can't hold; use .s6"}}) {
    EXPECT_THAT(WriteGraphs({&graph, 1}, Path("out.g6")), FailsWith(kInvalid, message));
  }
  EXPECT_EQ(FileCount(), 0);
}

TEST_F(GraphFilesTest, RefusesABadDestinationBeforeAnyGraph) {
  EXPECT_THAT(GraphWriter::Create(Path("out.png")), FailsWith(kInvalid, ".json, .svg"));
  EXPECT_THAT(GraphWriter::Create(Path("no/out.g6")),
              FailsWith(absl::StatusCode::kNotFound, "can't write"));
  fs::create_directory(Path("folder.g6"));
  EXPECT_THAT(GraphWriter::Create(Path("folder.g6")).status().message(), HasSubstr("directory"));
}

TEST_F(GraphFilesTest, AnUnfinishedWriteLeavesTheOldFileAlone) {
  const fs::path path = folder_.Write("out.g6", "A_\n");
  {
    ASSERT_OK_AND_ASSIGN(GraphWriter writer, GraphWriter::Create(path));
    for (int i = 0; i < 100; ++i) ASSERT_OK(writer.Add(GridGraph(20, 20)));
  }
  EXPECT_EQ(FileContents(path), "A_\n");
  EXPECT_EQ(FileCount(), 1);
}

TEST_F(GraphFilesTest, WritesThroughALinkAndKeepsThePermissions) {
  const fs::path target = folder_.Write("target.g6", "");
  fs::permissions(target, fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink(target, Path("link.g6"));
  ASSERT_OK(WriteGraphs(std::vector{CycleGraph(3)}, Path("link.g6")));
  EXPECT_EQ(FileContents(target), "Bw\n");
  EXPECT_EQ(fs::status(target).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(GraphFilesTest, PipesCarryGraph6) {
  ASSERT_EQ(mkfifo(Path("pipe").c_str(), 0600), 0);
  const std::jthread writer(
      [&] { EXPECT_OK(WriteGraphs(std::vector(50, GridGraph(20, 20)), Path("pipe"))); });
  ASSERT_OK_AND_ASSIGN(const auto graphs, ReadGraphs(Path("pipe")));
  EXPECT_THAT(graphs, SizeIs(50));
}

TEST_F(GraphFilesTest, ASheetSaysWhatItLeavesOut) {
  ASSERT_OK_AND_ASSIGN(GraphWriter writer, GraphWriter::Create(Path("out.svg")));
  ASSERT_OK(writer.Add(MakeGraph(10'000'000, {})));
  for (int i = 1; i < 100; ++i) ASSERT_OK(writer.Add(CycleGraph(4)));
  Notes notes;
  ASSERT_OK(writer.Finish(&notes));
  EXPECT_THAT(notes, ElementsAre(HasSubstr("first 36 of 100 graphs"), HasSubstr("20000 nodes")));
  const std::string svg = FileContents(Path("out.svg"));
  EXPECT_THAT(svg, HasSubstr(notes[0]));
  EXPECT_THAT(svg, HasSubstr(absl::StrCat(">#", kMaxSheetGraphs - 1, ":")));
  EXPECT_THAT(svg, Not(HasSubstr(absl::StrCat(">#", kMaxSheetGraphs, ":"))));
}

}  // namespace
}  // namespace graphkiln
