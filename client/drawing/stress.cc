#include "client/drawing/stress.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <span>

#include "models/kernels/random.h"

namespace graphkiln {
namespace {

constexpr int kMdsPivots = 50;
constexpr int kPowerIterations = 100;
constexpr int kMaxSweeps = 150;
constexpr double kSettledMove = 1e-3;  // In edge lengths, as is the next.
constexpr double kJitter = 0.02;
constexpr double kTurn = 2 * std::numbers::pi;

using Vector = std::vector<double>;

struct Pivot {
  int node;
  std::vector<int> distances;
};

// A node's wish to lie at some distance from another.
struct Spring {
  int other;
  float length;
  float weight;
};

std::vector<int> DistancesFrom(const Adjacency& graph, int start) {
  std::vector<int> distances(graph.node_count(), -1);
  std::vector<int> queue = {start};
  distances[start] = 0;
  for (size_t head = 0; head < queue.size(); ++head) {
    for (const int next : graph.neighbors(queue[head])) {
      if (distances[next] >= 0) continue;
      distances[next] = distances[queue[head]] + 1;
      queue.push_back(next);
    }
  }
  return distances;
}

// Each pivot is the node farthest from those before it.
std::vector<Pivot> ChoosePivots(const Adjacency& graph, int count) {
  std::vector<Pivot> pivots;
  std::vector<int> nearest(graph.node_count(), graph.node_count());
  while (pivots.size() < count) {
    const int node = std::ranges::max_element(nearest) - nearest.begin();
    pivots.push_back({node, DistancesFrom(graph, node)});
    std::ranges::transform(nearest, pivots.back().distances, nearest.begin(), std::ranges::min);
  }
  return pivots;
}

double Dot(const Vector& a, const Vector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

void AddScaled(double factor, const Vector& from, Vector& to) {
  for (size_t i = 0; i < to.size(); ++i) to[i] += factor * from[i];
}

// The squared distances from each pivot, less their row and column means.
std::vector<Vector> DoubleCentered(std::span<const Pivot> pivots) {
  const size_t nodes = pivots.front().distances.size();
  std::vector<Vector> rows;
  Vector column_means(nodes);
  for (const Pivot& pivot : pivots) {
    Vector& row = rows.emplace_back(pivot.distances.begin(), pivot.distances.end());
    const double mean = Dot(row, row) / nodes;
    for (double& entry : row) entry = entry * entry - mean;
    AddScaled(1.0 / pivots.size(), row, column_means);
  }
  for (Vector& row : rows) AddScaled(-1, column_means, row);
  return rows;
}

// Projects the nodes on the two leading singular vectors of the centred distances.
std::vector<Point> PivotMds(std::span<const Pivot> pivots, Random& random) {
  const std::vector<Vector> rows = DoubleCentered(pivots);
  std::vector<Vector> gram(rows.size());
  for (size_t i = 0; i < rows.size(); ++i) {
    for (const Vector& row : rows) gram[i].push_back(Dot(rows[i], row));
  }
  std::vector<Point> points(rows.front().size());
  for (const Point axis : {Point(1, 0), Point(0, 1)}) {
    Vector leading(rows.size());
    for (double& entry : leading) entry = random.Uniform() - 0.5;
    double eigenvalue = 0;
    for (int step = 0; step < kPowerIterations; ++step) {
      Vector next;
      for (const Vector& row : gram) next.push_back(Dot(row, leading));
      eigenvalue = std::max(std::sqrt(Dot(next, next)), 1e-9);
      std::ranges::transform(next, leading.begin(), [&](double x) { return x / eigenvalue; });
    }
    for (size_t i = 0; i < rows.size(); ++i) {
      // The fourth root puts each axis in proportion to distance, not to its square.
      const Point step = axis * leading[i] / std::pow(eigenvalue, 0.25);
      for (size_t node = 0; node < points.size(); ++node) points[node] += step * rows[i][node];
      AddScaled(-eigenvalue * leading[i], leading, gram[i]);
    }
  }
  return points;
}

std::vector<std::vector<Spring>> MakeSprings(const Adjacency& graph,
                                             const std::vector<Pivot>& pivots) {
  std::vector<std::vector<Spring>> springs(graph.node_count());
  // For each pivot, how far away the nodes are that it stands for.
  std::vector<std::vector<int>> regions(pivots.size());
  for (int node = 0; node < graph.node_count(); ++node) {
    for (const int next : graph.neighbors(node)) springs[node].push_back({next, 1, 1});
    const auto claim = [&](const Pivot& pivot) {
      return std::pair(pivot.distances[node], regions[&pivot - pivots.data()].size());
    };
    const auto nearest = std::ranges::min_element(pivots, {}, claim);
    regions[nearest - pivots.begin()].push_back(nearest->distances[node]);
  }
  for (size_t i = 0; i < pivots.size(); ++i) {
    std::ranges::sort(regions[i]);
    for (int node = 0; node < graph.node_count(); ++node) {
      const float distance = pivots[i].distances[node];
      if (distance < 2) continue;
      const float stands_for =
          std::ranges::upper_bound(regions[i], distance / 2) - regions[i].begin();
      // The second term keeps a heavy pivot from denting the picture around itself.
      const float weight = stands_for / (distance * distance + 8 * (stands_for - 1));
      springs[node].push_back({pivots[i].node, distance, weight});
    }
  }
  return springs;
}

double Length(Point p) { return std::sqrt(p.real() * p.real() + p.imag() * p.imag()) + 1e-9; }

// Scales the points by the factor that strains the springs least.
void FitScale(const std::vector<std::vector<Spring>>& springs, std::vector<Point>& points) {
  double wanted = 0;
  double actual = 0;
  for (size_t node = 0; node < points.size(); ++node) {
    for (const Spring& spring : springs[node]) {
      const double length = Length(points[node] - points[spring.other]);
      wanted += spring.weight * spring.length * length;
      actual += spring.weight * length * length;
    }
  }
  for (Point& point : points) point *= wanted / actual;
}

// Moves each node to where its springs want it, and returns the mean move.
double Sweep(const std::vector<std::vector<Spring>>& springs, std::vector<Point>& points) {
  double moved = 0;
  for (size_t node = 0; node < points.size(); ++node) {
    Point pull;
    double weight = 0;
    for (const Spring& spring : springs[node]) {
      const Point away = points[node] - points[spring.other];
      pull += away * (spring.weight * (spring.length / Length(away) - 1));
      weight += spring.weight;
    }
    points[node] += pull / weight;
    moved += Length(pull / weight);
  }
  return moved / points.size();
}

// Leaves that aren't pivots don't repel each other, so a hub's many leaves end up in clumps.
void FanOutLeaves(const Adjacency& graph, std::vector<Point>& points) {
  constexpr int kManyLeaves = 16;
  for (int hub = 0; hub < graph.node_count(); ++hub) {
    std::vector<int> leaves;
    double reach = 0;
    for (const int next : graph.neighbors(hub)) {
      if (graph.degree(next) > 1) continue;
      leaves.push_back(next);
      reach += Length(points[next] - points[hub]);
    }
    if (leaves.size() < kManyLeaves) continue;
    for (size_t i = 0; i < leaves.size(); ++i) {
      points[leaves[i]] =
          points[hub] + std::polar(reach / leaves.size(), kTurn * i / leaves.size());
    }
  }
}

}  // namespace

std::vector<Point> MinimizeStress(const Adjacency& graph, int pivots) {
  if (graph.node_count() == 1) return {Point()};
  Random random;
  const std::vector<Pivot> chosen = ChoosePivots(graph, std::min(pivots, graph.node_count()));
  const auto springs = MakeSprings(graph, chosen);
  std::vector<Point> points =
      PivotMds(std::span(chosen).first(std::min<size_t>(chosen.size(), kMdsPivots)), random);
  FitScale(springs, points);
  // Nodes with the same distances would otherwise stay on top of each other.
  for (Point& point : points) point += std::polar(kJitter, kTurn * random.Uniform());
  for (int sweep = 0; sweep < kMaxSweeps; ++sweep) {
    if (Sweep(springs, points) < kSettledMove) break;
  }
  if (chosen.size() < graph.node_count()) FanOutLeaves(graph, points);
  return points;
}

}  // namespace graphkiln
