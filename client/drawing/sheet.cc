#include "client/drawing/sheet.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include "absl/strings/str_format.h"
#include "client/drawing/layout.h"
#include "client/drawing/markup.h"

namespace graphkiln {
namespace {

constexpr int kCell = 260;
constexpr int kMargin = 14;
constexpr int kLine = 18;
constexpr double kLongestEdge = 60;
constexpr int kMaxLegendEntries = 10;

// Gives each node label on a sheet a colour.
using Palette = std::map<std::string_view, int>;

Palette MakePalette(std::span<const Graph> graphs) {
  Palette palette;
  for (const Graph& graph : graphs) {
    for (const std::string& name : graph.node_labels().names()) palette[name];
  }
  for (int next = 0; auto& [name, color] : palette) color = next++;
  return palette;
}

std::string At(Point point) { return absl::StrFormat("%.1f %.1f", point.real(), point.imag()); }

std::string DrawEdges(const Graph& graph, const std::vector<Point>& points, double radius) {
  std::string path;
  for (int i = 0; i < EdgeCount(graph); ++i) {
    const auto [source, target] = EdgeAt(graph, i);
    const Point from = points[source];
    const Point to = points[target];
    if (source == target) {
      absl::StrAppendFormat(&path, "M%1$sa%2$.1f %2$.1f 0 1 1 .1 0", At(from), 1.5 * radius);
      continue;
    }
    absl::StrAppend(&path, "M", At(from), "L", At(to));
    if (!graph.directed()) continue;
    const Point back = std::polar(radius, std::arg(from - to));
    absl::StrAppend(&path, "M", At(to + back * Point(3, 0.8)), "L", At(to + back), "L",
                    At(to + back * Point(3, -0.8)));
  }
  // Thinner lines keep a dense graph from becoming a blot.
  const double width = std::clamp(14 / std::sqrt(EdgeCount(graph) + 1), 0.12, 1.2);
  return absl::StrFormat(R"(<path fill="none" stroke="#64748b" stroke-width="%.2f" d="%s"/>)",
                         width, path);
}

std::string DrawNodes(const Graph& graph, const std::vector<Point>& points, double radius,
                      const Palette& palette, int plain_color) {
  const v1::Labels& labels = graph.node_labels();
  std::map<std::string_view, std::string> dots;  // By colour.
  for (int node = 0, code = 0; node < points.size(); ++node) {
    const int count = labels.counts().empty() ? !labels.codes().empty() : labels.counts(node);
    const std::string_view plain = palette.empty() ? Color(plain_color) : "#94a3b8";
    absl::StrAppend(&dots[count > 0 ? Color(palette.at(labels.names(labels.codes(code)))) : plain],
                    "M", At(points[node]), "h0");
    code += count;
  }
  std::string svg;
  for (const auto& [color, path] : dots) {
    absl::StrAppendFormat(
        &svg, R"(<path stroke="%s" stroke-width="%.1f" stroke-linecap="round" d="%s"/>)", color,
        2 * radius, path);
  }
  return svg;
}

std::string DrawGraph(const Graph& graph, const Palette& palette, int plain_color) {
  if (!IsDrawable(graph)) return SvgText(kCell / 2.0, kCell / 2.0, "middle", "too large to draw");
  auto [points, size] = LayOut(graph);
  constexpr double kRoom = kCell - 2 * kMargin;
  const double scale = kRoom / std::max({size.real(), size.imag(), kRoom / kLongestEdge});
  for (Point& point : points) point = (point - size / 2.0) * scale + Point(kCell, kCell) / 2.0;
  const double radius =
      std::clamp(std::min(scale / 5, 26 / std::sqrt(points.size() + 1)), 0.5, 4.0);
  return DrawEdges(graph, points, radius) + DrawNodes(graph, points, radius, palette, plain_color);
}

std::string Caption(const Graph& graph, int index) {
  return absl::StrCat("#", index, ": ", graph.node_count(), " nodes, ", EdgeCount(graph), " edges",
                      graph.has_label() ? ", label " + graph.label() : "",
                      graph.cut_short() ? ", cut short" : "");
}

std::string DrawLegend(const Palette& palette, int y) {
  std::string svg = absl::StrFormat(R"(<text x="%d" y="%d">Node labels:)", kMargin, y);
  for (const auto& [name, color] : palette) {
    if (color == kMaxLegendEntries) {
      absl::StrAppendFormat(&svg, " and %d more, which repeat the colours", palette.size() - color);
      break;
    }
    absl::StrAppendFormat(&svg, R"(<tspan dx="8" fill="%s">&#9679; %s</tspan>)", Color(color),
                          EscapeMarkup(name));
  }
  return svg + "</text>";
}

}  // namespace

bool IsDrawable(const Graph& graph) {
  return graph.node_count() <= kMaxDrawnNodes && EdgeCount(graph) <= kMaxDrawnEdges;
}

std::string DrawSheet(std::span<const Graph> graphs, const SheetStyle& style) {
  const Palette palette = MakePalette(graphs);
  const int rows = (graphs.size() + style.columns - 1) / style.columns;
  std::string body;
  for (int i = 0; i < graphs.size(); ++i) {
    absl::StrAppendFormat(&body, "\n<g transform=\"translate(%d %d)\">%s%s</g>",
                          i % style.columns * kCell, i / style.columns * (kCell + kLine),
                          DrawGraph(graphs[i], palette, style.color),
                          SvgText(kCell / 2.0, kCell + 4, "middle", Caption(graphs[i], i)));
  }
  int y = rows * (kCell + kLine) - kMargin;
  if (!palette.empty()) body += DrawLegend(palette, y += kLine + 4);
  if (!style.footer.empty()) body += SvgText(kMargin, y += kLine + 4, "start", style.footer);
  return absl::StrCat(OpenSvg(style.columns * kCell, y + kMargin), body, "\n</svg>\n");
}

}  // namespace graphkiln
