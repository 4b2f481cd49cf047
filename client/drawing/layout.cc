#include "client/drawing/layout.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace graphkiln {
namespace {

// Graphs of up to 400 nodes use every distance. Larger ones get fewer pivots, which bounds the
// time.
constexpr int kSpringBudget = 400 * 400;
constexpr int kMinPivots = 64;
constexpr double kGap = 1;

struct Component {
  std::vector<int> nodes;
  std::vector<uint32_t> ends;  // Positions in `nodes`.
  Layout layout;
};

std::vector<Component> SplitComponents(const Adjacency& graph) {
  std::vector<Component> components;
  std::vector<int> position(graph.node_count(), -1);
  for (int start = 0; start < graph.node_count(); ++start) {
    if (position[start] >= 0) continue;
    Component& component = components.emplace_back();
    component.nodes = {start};
    position[start] = 0;
    for (int head = 0; head < component.nodes.size(); ++head) {
      for (const int next : graph.neighbors(component.nodes[head])) {
        if (position[next] < 0) {
          position[next] = component.nodes.size();
          component.nodes.push_back(next);
        }
        if (position[next] < head) continue;
        component.ends.push_back(head);
        component.ends.push_back(position[next]);
      }
    }
  }
  return components;
}

void AlignWithAxes(const std::vector<uint32_t>& ends, std::vector<Point>& points) {
  // Four times an edge's angle is the same whichever axis it follows, and whichever way.
  Point agreement;
  for (size_t i = 0; i < ends.size(); i += 2) {
    agreement += std::polar(1.0, 4 * std::arg(points[ends[i]] - points[ends[i + 1]]));
  }
  constexpr double kMinAgreement = 0.3;
  if (std::abs(agreement) < kMinAgreement * ends.size() / 2) return;
  const Point turn = std::polar(1.0, -std::arg(agreement) / 4);
  for (Point& point : points) point *= turn;
}

// Moves the points to the origin, with their longer side level.
Layout Frame(std::vector<Point> points) {
  const auto [left, right] = std::ranges::minmax(points, {}, [](Point p) { return p.real(); });
  const auto [top, bottom] = std::ranges::minmax(points, {}, [](Point p) { return p.imag(); });
  const Point corner(left.real(), top.imag());
  const Point size = Point(right.real(), bottom.imag()) - corner;
  const auto level = [&](Point p) {
    return size.imag() > size.real() ? Point(p.imag(), p.real()) : p;
  };
  for (Point& point : points) point = level(point - corner);
  return {std::move(points), level(size)};
}

// Fills shelves from left to right, the tallest components first.
Layout Pack(std::vector<Component>& components, int node_count) {
  std::ranges::stable_sort(components, std::greater(),
                           [](const Component& c) { return c.layout.size.imag(); });
  double area = 0;
  double widest = 0;
  for (const Component& component : components) {
    const Point size = component.layout.size;
    area += (size.real() + kGap) * (size.imag() + kGap);
    widest = std::max(widest, size.real());
  }
  const double shelf_width = std::max(widest, 1.2 * std::sqrt(area));

  Layout whole{.points = std::vector<Point>(node_count)};
  Point corner;
  for (const auto& [nodes, ends, layout] : components) {
    if (corner.real() + layout.size.real() > shelf_width) corner = {0, whole.size.imag() + kGap};
    for (size_t i = 0; i < nodes.size(); ++i) whole.points[nodes[i]] = corner + layout.points[i];
    const Point far = corner + layout.size;
    whole.size = {std::max(whole.size.real(), far.real()), std::max(whole.size.imag(), far.imag())};
    corner += layout.size.real() + kGap;
  }
  return whole;
}

}  // namespace

Layout LayOut(const Graph& graph) {
  const int nodes = graph.node_count();
  std::vector<Component> components = SplitComponents(Adjacency(graph));
  for (Component& component : components) {
    std::vector<Point> points = MinimizeStress(Adjacency(component.nodes.size(), component.ends),
                                               std::max(kMinPivots, kSpringBudget / nodes));
    AlignWithAxes(component.ends, points);
    component.layout = Frame(std::move(points));
  }
  return Pack(components, nodes);
}

}  // namespace graphkiln
