#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace graphkiln {

struct Series {
  struct Sample {
    double x;
    double y;
  };

  std::string_view name;
  std::vector<Sample> samples;  // Those that aren't finite are skipped.
};

struct ChartStyle {
  std::string_view x_title;
  bool filled = false;  // Shade the area under each line.
  bool log_y = false;   // A y of zero or less is then skipped.
  int width = 350;
};

// An SVG line chart with axes and a legend. Series i has Color(i).
std::string DrawChart(std::vector<Series> series, const ChartStyle& style);

}  // namespace graphkiln
