#ifndef RANKBOUND_SERVER_REPORT_PLOTS_H_
#define RANKBOUND_SERVER_REPORT_PLOTS_H_

#include <optional>
#include <string>
#include <vector>

#include "core/base/delta.h"
#include "core/interval/roc_band.h"
#include "core/metric/roc.h"

namespace rankbound::server {

// Lines, bands and dots on two axes. What lies outside the axes is cut off.
struct CurvePlot {
  struct Point {
    double x = 0;
    double y = 0;
  };
  // A point with an upright interval through it.
  struct Dot {
    Point at;
    std::optional<Interval> interval;
    std::string label;
  };
  struct Series {
    std::string name;  // Its entry in the legend.
    std::vector<Point> line;
    std::vector<Point> lower;  // The edges of a band, which may be empty.
    std::vector<Point> upper;
    std::vector<Dot> dots;
  };
  struct Axis {
    std::string title;
    Interval covers = {0, 1};  // It is widened to round numbers.
  };

  // Each has a colour and a dash of its own. Any further series are left out.
  static constexpr size_t kMostSeries = 6;

  std::string title;
  Axis x;
  Axis y;
  std::vector<Series> series;
  std::vector<Series> references;  // At most two grey lines to judge the series by.
  std::string counts;              // Stands under the legend.
};

// A plot with the sentences that go under it.
struct CaptionedPlot {
  CurvePlot plot;
  std::string caption;
};

struct RocPlot {
  struct Series {
    std::string name;
    RocCurve curve;  // Thinned.
    RocBand band;    // May be empty.
  };

  std::vector<Series> series;
  std::string counts;
};

CurvePlot ToCurvePlot(const RocPlot& plot);

// Intervals side by side on one axis.
struct IntervalPlot {
  struct Row {
    std::string name;
    double estimate = 0;
    Interval interval;
    bool is_guaranteed = true;  // Otherwise it is drawn dashed.
  };

  std::vector<Row> rows;
  std::optional<double> reference;  // A dashed upright line, labelled with its name and its value.
  std::string reference_name = "threshold";
  bool has_zero_line = false;  // A solid one, for differences.
  std::string axis_title;
};

// Inline SVG with its names in HTML, styled by Page.
std::string ToHtml(const CurvePlot& plot);
std::string ToHtml(const IntervalPlot& plot);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_REPORT_PLOTS_H_
