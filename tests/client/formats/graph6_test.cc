#include "client/formats/graph6.h"

#include "models/graph/adjacency.h"
#include "tests/support/graphs.h"
#include "tests/support/matchers.h"

namespace graphkiln {
namespace {

using ::testing::ElementsAre;

absl::StatusOr<std::vector<Graph>> Read(std::string_view text) {
  std::vector<Graph> graphs;
  Notes notes;
  GK_RETURN_IF_ERROR(ReadGraph6(text, graphs, notes));
  return graphs;
}

TEST(Graph6Test, ReadsBothFormatsFromOneFile) {
  ASSERT_OK_AND_ASSIGN(const auto graphs, Read(">>graph6<<DQc\n>>sparse6<<:Fa@x^\n?\n"));
  ASSERT_EQ(graphs.size(), 3);
  EXPECT_EQ(graphs[0].node_count(), 5);
  EXPECT_THAT(graphs[0].edges(), ElementsAre(0, 2, 1, 3, 0, 4, 3, 4));
  EXPECT_EQ(graphs[1].node_count(), 7);
  EXPECT_THAT(graphs[1].edges(), ElementsAre(0, 1, 0, 2, 1, 2, 5, 6));
  EXPECT_EQ(graphs[2].node_count(), 0);
}

TEST(Graph6Test, RoundTripsRandomGraphsOfEverySmallSize) {
  Random random(1);
  for (int trial = 0; trial < 1400; ++trial) {
    const Graph graph = RandomGraph(trial % 70, random.Uniform() * random.Uniform(), random);
    std::string text;
    ASSERT_OK(AppendGraph6(graph, text));
    ASSERT_OK(AppendSparse6(graph, text));
    ASSERT_OK_AND_ASSIGN(const auto graphs, Read(text));
    ASSERT_EQ(graphs.size(), 2);
    for (const Graph& copy : graphs) {
      EXPECT_EQ(EdgeCount(copy), EdgeCount(graph)) << text;
      EXPECT_TRUE(Adjacency(copy) == Adjacency(graph)) << text;
    }
  }
}

TEST(Graph6Test, HugeGraphsNeedSparse6) {
  const Graph graph = MakeGraph(300'000, {{7, 299'999}, {299'999, 299'999}});
  std::string text;
  EXPECT_THAT(AppendGraph6(graph, text), FailsWith(absl::StatusCode::kInvalidArgument, "use .s6"));
  ASSERT_OK(AppendSparse6(graph, text));
  ASSERT_OK_AND_ASSIGN(const auto graphs, Read(text));
  EXPECT_THAT(graphs, ElementsAre(EqualsProto(graph)));
}

TEST(Graph6Test, NamesTheLineAndTheCause) {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"DQc\n\nDQ", "line 3: a graph of 5 nodes needs 2 characters of edges, but there are 1"},
           {"DQcc", "garbled"},
           {"DQf", "sets bits past the end"},
           {"D 1", "\" \" isn't a character"},
           {"~?", "cut off within its node count"},
           {":", "cut off within its node count"},
           {"~~HSA}O?", "claims 10000000000 nodes"},
           {":~~HSA}O?", "claims 10000000000 nodes"},
           {"~~?A????", "the line is cut off"},
           {":F~~~", "names node 7 in a graph of 7 nodes"},
           {":~?@c_", "ends within an edge"},
           {"&DI?AO?", "digraph6"}}) {
    EXPECT_THAT(Read(text), FailsWith(absl::StatusCode::kInvalidArgument, cause)) << text;
  }
}

}  // namespace
}  // namespace graphkiln
