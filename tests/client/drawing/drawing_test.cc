#include <algorithm>
#include <cmath>
#include <limits>

#include "client/drawing/chart.h"
#include "client/drawing/layout.h"
#include "tests/support/graphs.h"
#include "tests/support/matchers.h"

namespace graphkiln {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

Graph Union(Graph left, const Graph& right) {
  for (const uint32_t end : right.edges()) left.add_edges(end + left.node_count());
  left.set_node_count(left.node_count() + right.node_count());
  return left;
}

double ClosestPair(const std::vector<Point>& points) {
  double closest = std::numeric_limits<double>::infinity();
  for (size_t i = 0; i < points.size(); ++i) {
    for (size_t j = 0; j < i; ++j) closest = std::min(closest, std::abs(points[i] - points[j]));
  }
  return closest;
}

TEST(LayoutTest, AGridFollowsTheAxes) {
  Random random(1);
  for (const auto& [rows, columns] : {std::pair(3, 3), {2, 12}, {10, 19}, {15, 15}, {30, 40}}) {
    const Graph grid = Shuffled(GridGraph(rows, columns), random);
    const Layout layout = LayOut(grid);
    EXPECT_GT(ClosestPair(layout.points), 0.5);
    for (int i = 0; i < EdgeCount(grid); ++i) {
      const auto [source, target] = EdgeAt(grid, i);
      const Point edge = layout.points[source] - layout.points[target];
      const double off_axis = std::min(std::abs(edge.real()), std::abs(edge.imag()));
      ASSERT_LT(off_axis / std::abs(edge), 0.3) << rows << " x " << columns;
    }
  }
}

TEST(LayoutTest, TwoCommunitiesLieApart) {
  Random random(2);
  Graph graph = Union(RandomGraph(50, 0.3, random), RandomGraph(50, 0.3, random));
  for (int i = 0; i < 5; ++i) AddEdge(graph, i, 50 + i);
  const Layout layout = LayOut(graph);
  const auto on_left = [&](int node) {
    return layout.points[node].real() < layout.size.real() / 2;
  };
  for (int node = 0; node < 100; ++node) EXPECT_EQ(on_left(node) == on_left(0), node < 50) << node;
}

TEST(LayoutTest, ComponentsKeepClearOfEachOtherAndInsideTheFrame) {
  Graph graph = Union(GridGraph(4, 6), MakeGraph(12, {{0, 1}, {2, 2}}));
  graph = Union(Union(graph, CycleGraph(9)), GridGraph(4, 6));
  const Layout layout = LayOut(graph);
  EXPECT_GT(ClosestPair(layout.points), 0.8);
  EXPECT_LT(layout.size.real() / layout.size.imag(), 3);
  for (const Point point : layout.points) {
    EXPECT_TRUE(point.real() >= 0 && point.real() <= layout.size.real()) << point;
    EXPECT_TRUE(point.imag() >= 0 && point.imag() <= layout.size.imag()) << point;
  }
  EXPECT_EQ(LayOut(graph).points, layout.points);
}

TEST(LayoutTest, ALargeStarIsRound) {
  const Layout layout = LayOut(StarGraph(5000));
  const auto above = [&](Point point) { return point.imag() < layout.size.imag() / 2; };
  EXPECT_NEAR(std::ranges::count_if(layout.points, above), 2500, 100);
  EXPECT_NEAR(layout.size.real() / layout.size.imag(), 1, 0.05);
}

TEST(ChartTest, CopesWithFlatMissingAndInfiniteData) {
  const std::vector<Series> series = {{"a<b", {{1, 5}}}, {"none", {}}, {"bad", {{1, 0}, {1, NAN}}}};
  for (const bool log_y : {false, true}) {
    const std::string svg = DrawChart(series, {.log_y = log_y});
    EXPECT_THAT(svg, HasSubstr("a&lt;b"));
    EXPECT_THAT(svg, Not(HasSubstr("nan")));
    EXPECT_THAT(svg, Not(HasSubstr("inf")));
  }
}

}  // namespace
}  // namespace graphkiln
