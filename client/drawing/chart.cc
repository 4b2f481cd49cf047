#include "client/drawing/chart.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "client/drawing/markup.h"

namespace graphkiln {
namespace {

constexpr int kHeight = 230;
constexpr int kLeft = 50;
constexpr int kRight = 16;
constexpr int kTop = 26;
constexpr int kBottom = kHeight - 40;

// Maps the values that it has been shown onto a stretch of the page.
class Axis {
 public:
  Axis(double from, double to) : from_(from), to_(to) {}

  void Include(double value) {
    low_ = std::min(low_, value);
    high_ = std::max(high_, value);
  }

  double operator()(double value) const { return from_ + (value - low_) / span() * (to_ - from_); }

  // A few round values.
  std::vector<double> Ticks() const {
    if (low_ > high_) return {};
    double step = std::pow(10, std::floor(std::log10(span() / 3)));
    if (span() / step > 15) {
      step *= 5;
    } else if (span() / step > 6) {
      step *= 2;
    }
    std::vector<double> ticks;
    for (int64_t i = std::ceil(low_ / step); i * step <= low_ + span(); ++i) {
      ticks.push_back(i * step);
    }
    return ticks;
  }

 private:
  double span() const { return high_ - low_ > 1e-9 * std::abs(high_) ? high_ - low_ : 1; }

  double from_;
  double to_;
  double low_ = std::numeric_limits<double>::infinity();
  double high_ = -std::numeric_limits<double>::infinity();
};

std::string DrawAxes(const Axis& x, const Axis& y, const ChartStyle& style) {
  std::string svg =
      SvgText((kLeft + style.width - kRight) / 2.0, kHeight - 6, "middle", style.x_title);
  for (const double tick : x.Ticks()) {
    svg += SvgText(x(tick), kBottom + 16, "middle", absl::StrCat(tick));
  }
  for (const double tick : y.Ticks()) {
    absl::StrAppendFormat(&svg, R"(<path stroke="#e2e8f0" d="M%d %.1fH%d"/>)", kLeft, y(tick),
                          style.width - kRight);
    svg += SvgText(kLeft - 6, y(tick) + 4, "end",
                   absl::StrFormat("%.3g", style.log_y ? std::pow(10, tick) : tick));
  }
  return svg;
}

}  // namespace

std::string DrawChart(std::vector<Series> series, const ChartStyle& style) {
  Axis x(kLeft, style.width - kRight);
  Axis y(kBottom, kTop);
  for (auto& [name, samples] : series) {
    for (Series::Sample& sample : samples) {
      if (style.log_y) sample.y = std::log10(sample.y);
    }
    std::erase_if(samples, [](Series::Sample s) { return !std::isfinite(s.x + s.y); });
    for (const Series::Sample& sample : samples) {
      x.Include(sample.x);
      y.Include(sample.y);
    }
  }

  std::string svg = OpenSvg(style.width, kHeight) + DrawAxes(x, y, style);
  std::string legend;
  for (int i = 0; i < series.size(); ++i) {
    std::string points;
    for (const Series::Sample& sample : series[i].samples) {
      absl::StrAppendFormat(&points, "%.1f,%.1f ", x(sample.x), y(sample.y));
    }
    absl::StrAppendFormat(
        &svg,
        R"(<polyline stroke="%s" stroke-width="1.3" fill="%s" fill-opacity=".2" points="%s"/>)",
        Color(i), style.filled ? Color(i) : "none", points);
    absl::StrAppendFormat(&legend, R"(<tspan dx="8" fill="%s">&#9632; %s</tspan>)", Color(i),
                          EscapeMarkup(series[i].name));
  }
  return absl::StrFormat(R"(%s<text x="%d" y="14">%s</text></svg>)", svg, kLeft - 8, legend);
}

}  // namespace graphkiln
