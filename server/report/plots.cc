#include "server/report/plots.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/rounding.h"
#include "server/report/escape.h"

namespace rankbound::server {
namespace {

struct Pen {
  const char* colour;
  const char* dashes;
};
constexpr Pen kPens[] = {{"#0b5cad", "none"},    {"#c2570c", "7 3"},  {"#0a7a55", "2 3"},
                         {"#8a3ffc", "9 3 2 3"}, {"#a3134f", "12 4"}, {"#555", "4 4"}};

constexpr double kRocLeft = 52;
constexpr double kRocTop = 10;
constexpr double kRocSide = 320;

std::string SvgLine(std::string_view style, double x1, double y1, double x2, double y2) {
  return fmt::format(R"(<line class="{}" x1="{:.1f}" y1="{:.1f}" x2="{:.1f}" y2="{:.1f}"/>)", style,
                     x1, y1, x2, y2);
}

std::string SvgText(std::string_view anchor, double x, double y, std::string_view text) {
  return fmt::format(R"(<text text-anchor="{}" x="{:.1f}" y="{:.1f}">{}</text>)", anchor, x, y,
                     EscapeHtml(text));
}

std::string SvgOpening(double height, std::string_view label) {
  return fmt::format(R"(<svg viewBox="0 0 680 {:.0f}" role="img" aria-label="{}">)", height, label);
}

// Cut between characters, not bytes.
std::string Shortened(std::string_view text, int most_characters) {
  for (size_t place = 0; place < text.size(); ++place) {
    if ((text[place] & 0xC0) != 0x80 && --most_characters < 0) {
      return std::string(text.substr(0, place)) + "…";
    }
  }
  return std::string(text);
}

template <typename Iterator>
std::string RocCoordinates(Iterator begin, Iterator end) {
  std::string text;
  for (; begin != end; ++begin) {
    text += fmt::format("{:.1f},{:.1f} ", kRocLeft + kRocSide * begin->fpr,
                        kRocTop + kRocSide * (1 - begin->tpr));
  }
  return text;
}

// A dashed line shows what guessing would get.
std::string RocAxes(std::optional<double> prevalence) {
  constexpr double kBottom = kRocTop + kRocSide;
  std::string svg;
  for (int tick = 0; tick <= 5; ++tick) {
    const double offset = kRocSide * tick / 5;
    svg += SvgLine("grid", kRocLeft + offset, kRocTop, kRocLeft + offset, kBottom);
    svg += SvgLine("grid", kRocLeft, kBottom - offset, kRocLeft + kRocSide, kBottom - offset);
    svg += SvgText("middle", kRocLeft + offset, kBottom + 16, Rounded(tick / 5.0, 1));
    svg += SvgText("end", kRocLeft - 6, kBottom - offset + 4, Rounded(tick / 5.0, 1));
  }
  return svg +
         SvgLine("reference", kRocLeft, kBottom - kRocSide * prevalence.value_or(0),
                 kRocLeft + kRocSide, kBottom - kRocSide * prevalence.value_or(1)) +
         SvgText("middle", kRocLeft + kRocSide / 2, kBottom + 34,
                 prevalence ? "Sensitivity (recall)" : "False-positive rate (1 − specificity)") +
         R"svg(<g transform="rotate(-90)">)svg" +
         SvgText("middle", -kRocTop - kRocSide / 2, 16, prevalence ? "Precision" : "Sensitivity") +
         "</g>";
}

// 1, 2 or 5 times a power of ten, giving at most seven steps.
double TickStep(double span) {
  const double power = std::pow(10, std::floor(std::log10(span / 7)));
  for (const double factor : {1, 2, 5}) {
    if (span <= 7 * factor * power) return factor * power;
  }
  return 10 * power;
}

}  // namespace

std::string ToSvg(const RocPlot& plot) {
  std::string bands;
  std::string curves;
  for (size_t index = 0; index < std::min(plot.series.size(), std::size(kPens)); ++index) {
    const auto& [name, curve, band] = plot.series[index];
    const Pen& pen = kPens[index];
    if (!band.lower.empty()) {
      bands += fmt::format(R"(<polygon class="band" fill="{}" points="{}{}"/>)", pen.colour,
                           RocCoordinates(band.lower.begin(), band.lower.end()),
                           RocCoordinates(band.upper.rbegin(), band.upper.rend()));
    }
    const double key_y = kRocTop + 12 + 20.0 * static_cast<double>(index);
    curves += fmt::format(R"(<g class="curve" stroke="{}" stroke-dasharray="{}">)"
                          R"(<polyline points="{}"/>{}</g>)",
                          pen.colour, pen.dashes, RocCoordinates(curve.begin(), curve.end()),
                          SvgLine("key", 396, key_y, 426, key_y));
    curves += SvgText("start", 432, key_y + 4, Shortened(name, 32));
  }
  const std::optional<double> prevalence = plot.prevalence_of_precision_curve;
  return SvgOpening(372, prevalence ? "Precision-recall curve" : "ROC curve") +
         RocAxes(prevalence) + bands + curves + "</svg>";
}

std::string ToSvg(const IntervalPlot& plot) {
  if (plot.rows.empty()) return "";
  double low = plot.reference.value_or(plot.rows.front().estimate);
  double high = low;
  for (const IntervalPlot::Row& row : plot.rows) {
    low = std::min({low, row.estimate, row.interval.lower});
    high = std::max({high, row.estimate, row.interval.upper});
  }
  const double step = TickStep(std::max(high - low, 1e-9));
  const double first_tick = std::floor(low / step);
  const int ticks = std::max(1, static_cast<int>(std::ceil(high / step) - first_tick));
  const auto x = [&](double value) { return 210 + 440 * (value / step - first_tick) / ticks; };
  const double bottom = 8 + 22.0 * static_cast<double>(plot.rows.size());
  const int decimals = std::max(0, -static_cast<int>(std::floor(std::log10(step) + 1e-9)));

  std::string svg = SvgOpening(bottom + 22, "Intervals");
  for (int tick = 0; tick <= ticks; ++tick) {
    const double value = (first_tick + tick) * step;
    svg += SvgLine("grid", x(value), 2, x(value), bottom);
    svg += SvgText("middle", x(value), bottom + 15, Rounded(value, decimals));
  }
  if (plot.reference)
    svg += SvgLine("reference", x(*plot.reference), 2, x(*plot.reference), bottom);
  double y = 16;
  for (const IntervalPlot::Row& row : plot.rows) {
    svg += SvgText("end", 198, y + 4, Shortened(row.name, 27));
    svg += SvgLine(row.is_guaranteed ? "guaranteed" : "approximate", x(row.interval.lower), y,
                   x(row.interval.upper), y);
    svg += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="3.5"/>)", x(row.estimate), y);
    y += 22;
  }
  return svg + "</svg>";
}

}  // namespace rankbound::server
