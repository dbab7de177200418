#include "server/report/plots.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <string_view>

#include "core/base/rounding.h"
#include "server/report/escape.h"

namespace rankbound::server {
namespace {

struct Pen {
  const char* colour;
  const char* dashes;
  double width = 2;
};
constexpr Pen kPens[CurvePlot::kMostSeries] = {{"#0b5cad", "none"}, {"#c2570c", "7 3"},
                                               {"#0a7a55", "2 3"},  {"#8a3ffc", "9 3 2 3"},
                                               {"#a3134f", "12 4"}, {"#7a6a00", "1 5"}};
constexpr Pen kReferencePens[] = {{"#555e68", "4 4", 1.2}, {"#1b1f24", "none", 1.2}};

// An axis from one round number to another, in at most nine steps.
class Ticks {
 public:
  explicit Ticks(Interval covers)
      : step_(StepFor(std::max(covers.upper - covers.lower, 1e-9))),
        first_(std::floor(covers.lower / step_ + 1e-9)),
        steps_(std::max(1, static_cast<int>(std::ceil(covers.upper / step_ - 1e-9) - first_))) {}

  int steps() const { return steps_; }
  // 0 at the first tick and 1 at the last.
  double ShareOf(double value) const { return (value / step_ - first_) / steps_; }
  double ShareOfTick(int tick) const { return static_cast<double>(tick) / steps_; }
  std::string Label(int tick) const {
    return Rounded((first_ + tick) * step_,
                   std::max(0, -static_cast<int>(std::floor(std::log10(step_) + 1e-9))));
  }

 private:
  // 1, 2 or 5 times a power of ten.
  static double StepFor(double span) {
    const double power = std::pow(10, std::floor(std::log10(span / 7)));
    for (const double factor : {1, 2, 5}) {
      if (span <= 7 * factor * power) return factor * power;
    }
    return 10 * power;
  }

  double step_;
  double first_;
  int steps_;
};

std::string SvgLine(std::string_view style, double x1, double y1, double x2, double y2) {
  return fmt::format(R"(<line class="{}" x1="{:.1f}" y1="{:.1f}" x2="{:.1f}" y2="{:.1f}"/>)", style,
                     x1, y1, x2, y2);
}

std::string SvgText(std::string_view anchor, double x, double y, std::string_view text) {
  return fmt::format(R"(<text text-anchor="{}" x="{:.1f}" y="{:.1f}">{}</text>)", anchor, x, y,
                     EscapeHtml(text));
}

std::string SvgDot(const Pen& pen, double x, double y) {
  return fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="3.2" fill="{}"/>)", x, y, pen.colour);
}

std::string SvgStroke(const Pen& pen, std::string_view points) {
  return fmt::format(
      R"(<polyline class="curve" stroke="{}" stroke-dasharray="{}" stroke-width="{}" points="{}"/>)",
      pen.colour, pen.dashes, pen.width, points);
}

// It is HTML, so that a long name wraps and is never cut.
std::string LegendEntry(const Pen& pen, const CurvePlot::Series& series) {
  return fmt::format(R"(<li><svg aria-hidden="true">{}{}</svg>{}</li>)",
                     series.line.empty() ? "" : SvgStroke(pen, "0,9 30,9"),
                     series.dots.empty() ? "" : SvgDot(pen, 15, 9), EscapeHtml(series.name));
}

// The square in which a CurvePlot is drawn. Its origin is at the top left.
class PlotSquare {
 public:
  static constexpr double kSide = 320;

  explicit PlotSquare(const CurvePlot& plot) : x_(plot.x.covers), y_(plot.y.covers) {}

  std::string Axes(const CurvePlot& plot) const {
    std::string svg;
    for (int tick = 0; tick <= x_.steps(); ++tick) {
      const double x = kSide * x_.ShareOfTick(tick);
      svg += SvgLine("grid", x, 0, x, kSide) + SvgText("middle", x, kSide + 17, x_.Label(tick));
    }
    for (int tick = 0; tick <= y_.steps(); ++tick) {
      const double y = kSide * (1 - y_.ShareOfTick(tick));
      svg += SvgLine("grid", 0, y, kSide, y) + SvgText("end", -6, y + 4, y_.Label(tick));
    }
    return svg + SvgLine("axis", 0, 0, 0, kSide) + SvgLine("axis", 0, kSide, kSide, kSide) +
           SvgText("middle", kSide / 2, kSide + 37, plot.x.title) +
           R"svg(<g transform="rotate(-90)">)svg" +
           SvgText("middle", -kSide / 2, -48, plot.y.title) + "</g>";
  }

  std::string Band(const CurvePlot::Series& series, const Pen& pen) const {
    if (series.lower.empty()) return "";
    return fmt::format(R"(<polygon class="band" fill="{}" points="{}{}"/>)", pen.colour,
                       Coordinates(series.lower),
                       Coordinates({series.upper.rbegin(), series.upper.rend()}));
  }

  std::string Line(const CurvePlot::Series& series, const Pen& pen) const {
    std::string svg = series.line.empty() ? "" : SvgStroke(pen, Coordinates(series.line));
    for (const auto& [at, interval, label] : series.dots) {
      if (interval) {
        svg += SvgStroke({pen.colour, "none", 1.4},
                         Coordinates({{at.x, interval->lower}, {at.x, interval->upper}}));
      }
      svg += SvgDot(pen, X(at.x), Y(at.y));
    }
    return svg;
  }

  // A label that would run into the one before it is left out.
  std::string Labels(const CurvePlot::Series& series) const {
    std::string svg;
    std::optional<CurvePlot::Point> last;
    for (const auto& [at, interval, label] : series.dots) {
      const CurvePlot::Point place = {X(at.x) + 5, Y(at.y) + 12};
      const bool is_crowded = last && std::abs(place.y - last->y) < 9 &&
                              std::abs(place.x - last->x) < 7.0 * static_cast<double>(label.size());
      if (label.empty() || is_crowded) continue;
      svg += SvgText("start", place.x, std::min(place.y, kSide - 2), label);
      last = place;
    }
    return R"(<g class="labels">)" + svg + "</g>";
  }

 private:
  // A point far outside is pulled in, since an end of an interval may be infinite.
  static double Near(double share) { return std::clamp(share, -100.0, 100.0); }
  double X(double value) const { return kSide * Near(x_.ShareOf(value)); }
  double Y(double value) const { return kSide * (1 - Near(y_.ShareOf(value))); }

  std::string Coordinates(const std::vector<CurvePlot::Point>& points) const {
    std::string text;
    for (const auto& [x, y] : points) text += fmt::format("{:.1f},{:.1f} ", X(x), Y(y));
    return text;
  }

  Ticks x_;
  Ticks y_;
};

Interval SpanOf(const IntervalPlot& plot) {
  Interval span = {HUGE_VAL, -HUGE_VAL};
  const auto cover = [&span](double value) {
    if (std::isfinite(value)) span = {std::min(span.lower, value), std::max(span.upper, value)};
  };
  if (plot.reference) cover(*plot.reference);
  if (plot.has_zero_line) cover(0);
  for (const IntervalPlot::Row& row : plot.rows) {
    for (const double value : {row.estimate, row.interval.lower, row.interval.upper}) cover(value);
  }
  return span.lower <= span.upper ? span : Interval{0, 1};
}

// The axis of an IntervalPlot. Places are percentages of the width, so that text keeps its size on
// any screen.
class IntervalAxis {
 public:
  explicit IntervalAxis(const IntervalPlot& plot) : plot_(plot), ticks_(SpanOf(plot)) {}

  double PlaceOf(double value) const { return 100 * std::clamp(ticks_.ShareOf(value), 0.0, 1.0); }

  std::string Grid() const {
    const auto upright = [](std::string_view style, double place) {
      return fmt::format(R"(<line class="{0}" x1="{1:.2f}%" x2="{1:.2f}%" y2="100%"/>)", style,
                         place);
    };
    std::string svg;
    for (int tick = 0; tick <= ticks_.steps(); ++tick)
      svg += upright("grid", 100 * ticks_.ShareOfTick(tick));
    if (plot_.has_zero_line) svg += upright("axis zero", PlaceOf(0));
    return plot_.reference ? svg + upright("reference", PlaceOf(*plot_.reference)) : svg;
  }

  std::string TickLabels() const {
    std::string svg;
    for (int tick = 0; tick <= ticks_.steps(); ++tick)
      svg += Label("middle", 100 * ticks_.ShareOfTick(tick), ticks_.Label(tick));
    return svg;
  }

  std::string ReferenceLabel() const {
    if (!plot_.reference) return "";
    const double place = PlaceOf(*plot_.reference);
    // Adding zero turns -0 into 0.
    return Label(place < 15   ? "start"
                 : place > 85 ? "end"
                              : "middle",
                 place, fmt::format("{} {:g}", plot_.reference_name, *plot_.reference + 0.0));
  }

 private:
  static std::string Label(std::string_view anchor, double place, std::string_view text) {
    return fmt::format(R"(<text text-anchor="{}" x="{:.2f}%" y="15">{}</text>)", anchor, place,
                       text);
  }

  const IntervalPlot& plot_;
  Ticks ticks_;
};

std::string IntervalRow(std::string_view name, std::string_view svg) {
  return svg.empty() ? "" : fmt::format("<span>{}</span><svg>{}</svg>", EscapeHtml(name), svg);
}

}  // namespace

CurvePlot ToCurvePlot(const RocPlot& plot) {
  const auto points_of = [](const RocCurve& curve) {
    std::vector<CurvePlot::Point> points;
    for (const auto& point : curve) points.push_back({point.fpr, point.tpr});
    return points;
  };
  CurvePlot drawn{.title = "ROC curve",
                  .x = {"False-positive rate (1 − specificity)"},
                  .y = {"Sensitivity"},
                  .references = {{.name = "Guessing", .line = {{0, 0}, {1, 1}}}},
                  .counts = plot.counts};
  for (const auto& [name, curve, band] : plot.series)
    drawn.series.push_back({name, points_of(curve), points_of(band.lower), points_of(band.upper)});
  return drawn;
}

std::string ToHtml(const CurvePlot& plot) {
  const PlotSquare square(plot);
  std::string behind;
  std::string lines;
  std::string labels;
  std::string legend;
  for (size_t index = 0; index < std::min(plot.series.size(), std::size(kPens)); ++index) {
    behind += square.Band(plot.series[index], kPens[index]);
    lines += square.Line(plot.series[index], kPens[index]);
    labels += square.Labels(plot.series[index]);
    legend += LegendEntry(kPens[index], plot.series[index]);
  }
  for (size_t index = 0; index < std::min(plot.references.size(), std::size(kReferencePens));
       ++index) {
    behind += square.Line(plot.references[index], kReferencePens[index]);
    legend += LegendEntry(kReferencePens[index], plot.references[index]);
  }
  if (!plot.counts.empty()) legend += "<li>" + EscapeHtml(plot.counts) + "</li>";
  // The inner picture cuts off what leaves the square, but not a line or a dot on its edge.
  return fmt::format(
      R"(<div class="curves"><svg viewBox="-64 -10 400 376" role="img" aria-label="{}">{})"
      R"(<svg class="cut" x="-3" y="-3" width="326" height="326" viewBox="-3 -3 326 326">{}</svg>)"
      R"({}</svg><ul>{}</ul></div>)",
      EscapeHtml(plot.title), square.Axes(plot), behind + lines, labels, legend);
}

std::string ToHtml(const IntervalPlot& plot) {
  if (plot.rows.empty()) return "";
  const IntervalAxis axis(plot);
  std::string rows = IntervalRow("", axis.ReferenceLabel());
  for (const IntervalPlot::Row& row : plot.rows) {
    rows += IntervalRow(
        row.name,
        axis.Grid() +
            fmt::format(R"(<line class="{}" x1="{:.2f}%" x2="{:.2f}%" y1="50%" y2="50%"/>)"
                        R"(<circle cx="{:.2f}%" cy="50%" r="3.5"/>)",
                        row.is_guaranteed ? "guaranteed" : "approximate",
                        axis.PlaceOf(row.interval.lower), axis.PlaceOf(row.interval.upper),
                        axis.PlaceOf(row.estimate)));
  }
  rows += IntervalRow("", axis.TickLabels());
  if (!plot.axis_title.empty()) rows += "<p>" + EscapeHtml(plot.axis_title) + "</p>";
  return R"(<div class="intervals" role="img" aria-label="Intervals">)" + rows + "</div>";
}

}  // namespace rankbound::server
