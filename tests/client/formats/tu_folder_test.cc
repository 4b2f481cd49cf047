#include "client/formats/graph_files.h"
#include "models/graph/summary.h"
#include "tests/support/files.h"
#include "tests/support/matchers.h"

namespace graphkiln {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

// A path of three nodes, and an edge with a self-loop.
class TuFolderTest : public testing::Test {
 protected:
  TuFolderTest() {
    folder_.Write("T_graph_indicator.txt", "1\n1\n1\n2\n2\n");
    folder_.Write("T_A.txt", "1, 2\n2, 1\n3, 2\n2, 3\n4, 5\n5, 4\n5, 5\n");
  }

  absl::StatusOr<std::vector<Graph>> Read() { return ReadGraphs(folder_.path(), &notes_); }

  void ExpectRefusal(std::string_view file, std::string_view text, const std::string& cause) {
    folder_.Write(file, text);
    EXPECT_THAT(Read(), FailsWith(absl::StatusCode::kInvalidArgument, cause));
  }

  TempFolder folder_;
  Notes notes_;
};

TEST_F(TuFolderTest, ReadsLabelsAndAttributesAndNotesTheRest) {
  folder_.Write("T_node_labels.txt", "5\n6\n5\n6\n6\n");
  folder_.Write("T_edge_labels.txt", "0\n0\n1\n1\n2\n2\n3\n");
  folder_.Write("T_graph_labels.txt", "1\r\n-1\r\n");
  folder_.Write("T_node_attributes.txt", "1, 2\n3, 4\n5, 6\n7, 8\n9, 0.5\n");
  folder_.Write("T_graph_attributes.txt", "0.1\n0.2\n");
  ASSERT_OK_AND_ASSIGN(const auto graphs, Read());
  ASSERT_EQ(graphs.size(), 2);
  EXPECT_FALSE(graphs[0].directed());
  EXPECT_THAT(graphs[0].edges(), ElementsAre(0, 1, 1, 2));
  EXPECT_THAT(graphs[0].node_labels().names(), ElementsAre("5", "6"));
  EXPECT_THAT(graphs[0].node_labels().codes(), ElementsAre(0, 1, 0));
  EXPECT_THAT(graphs[1].edges(), ElementsAre(0, 1, 1, 1));
  EXPECT_THAT(graphs[1].edge_labels().names(), ElementsAre("2", "3"));
  EXPECT_THAT(graphs[1].node_features().values(), ElementsAre(7, 8, 9, 0.5));
  EXPECT_EQ(graphs[1].label(), "-1");
  EXPECT_THAT(notes_, ElementsAre(HasSubstr("T_graph_attributes.txt: not read")));
}

TEST_F(TuFolderTest, AnEdgeWithNoReverseMakesTheSetDirected) {
  folder_.Write("T_A.txt", "1, 2\n2, 1\n5, 4\n");
  ASSERT_OK_AND_ASSIGN(const auto graphs, Read());
  EXPECT_TRUE(graphs[0].directed());
  EXPECT_THAT(graphs[0].edges(), ElementsAre(0, 1, 1, 0));
  EXPECT_THAT(graphs[1].edges(), ElementsAre(1, 0));
  EXPECT_THAT(notes_, ElementsAre(HasSubstr("the edge 5, 4 has no reverse")));
}

TEST_F(TuFolderTest, NamesTheFileAndTheCause) {
  ExpectRefusal("T_node_labels.txt", "1\n2\n", "T_node_labels.txt: it has 2 lines");
  ExpectRefusal("T_A.txt", "1, 2\n2,", "T_A.txt: line 2: it has 1 values, but needs 2");
  ExpectRefusal("T_A.txt", "1, 6", "line 1: there is no node 6");
  ExpectRefusal("T_A.txt", "0, 1", "line 1: there is no node 0");
  ExpectRefusal("T_A.txt", "3, 4", "line 1: the edge joins graph 1 to graph 2");
  ExpectRefusal("T_A.txt", "from, to", "\"from\" isn't a finite number");
  ExpectRefusal("T_graph_indicator.txt", "1\n10000000000", "line 2: there is no graph 10000000000");
}

TEST(TuPublicDataTest, ReadsMutag) {
  const auto path = PublicData("MUTAG");
  if (!path) GTEST_SKIP() << kNoData;
  ASSERT_OK_AND_ASSIGN(auto graphs, ReadGraphs(*path));
  v1::DataSummary summary;
  for (Graph& graph : graphs) ASSERT_OK(AdmitGraph(graph, summary));
  EXPECT_EQ(summary.graphs(), 188);
  EXPECT_EQ(summary.nodes(), 3371);
  EXPECT_EQ(summary.edges(), 3721);
  EXPECT_EQ(summary.repeated_edges(), 0);
}

}  // namespace
}  // namespace graphkiln
