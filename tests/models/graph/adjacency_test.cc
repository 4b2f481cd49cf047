#include "models/graph/adjacency.h"

#include "models/graph/triangles.h"
#include "tests/support/graphs.h"
#include "tests/support/matchers.h"

namespace graphkiln {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

TEST(AdjacencyTest, SortsNeighborsAndDropsLoopsAndRepeats) {
  const Adjacency graph(MakeGraph(5, {{3, 0}, {0, 1}, {1, 0}, {2, 2}, {2, 0}, {3, 0}}));
  EXPECT_EQ(graph.edge_count(), 3);
  EXPECT_THAT(graph.neighbors(0), ElementsAre(1, 2, 3));
  EXPECT_THAT(graph.neighbors(2), ElementsAre(0));
  EXPECT_THAT(graph.neighbors(4), IsEmpty());
}

TEST(AdjacencyTest, CountsTriangles) {
  const Adjacency graph(MakeGraph(5, {{0, 1}, {1, 2}, {0, 2}, {1, 3}, {2, 3}, {3, 4}}));
  EXPECT_THAT(CountTriangles(graph), ElementsAre(1, 2, 2, 1, 0));
}

}  // namespace
}  // namespace graphkiln
