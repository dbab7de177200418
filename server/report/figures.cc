#include "server/report/figures.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace rankbound::server {
namespace {

std::string SegmentName(const v1::Segment& segment) {
  return segment.name().empty() ? "(empty)" : segment.name();
}

std::string VerdictWord(v1::Verdict verdict) {
  if (verdict == v1::VERDICT_UNSPECIFIED) return "";
  if (verdict == v1::VERDICT_INCONCLUSIVE) return "inconclusive";
  return verdict == v1::VERDICT_PASS ? "pass" : "fail";
}

}  // namespace

int DecimalsOf(const v1::Figure& figure) {
  const v1::Bound& bound = figure.has_guaranteed() ? figure.guaranteed() : figure.approximate();
  // An end that is not bounded says nothing about how precise the figure is.
  return DecimalsFor({bound.sides() == v1::SIDES_UPPER ? figure.value() : bound.lower(),
                      bound.sides() == v1::SIDES_LOWER ? figure.value() : bound.upper()});
}

std::string TitleOf(const v1::Figure& figure) { return Capitalized(figure.name()); }

std::optional<double> ThresholdOf(const v1::Figure& figure) {
  return figure.has_gate() ? std::optional(figure.gate().threshold()) : std::nullopt;
}

std::string RangeText(const v1::Bound& bound, int decimals) {
  return bound.method().empty() ? "" : RangeText(Interval{bound.lower(), bound.upper()}, decimals);
}

IntervalList::IntervalList(const v1::Figure& figure)
    : estimate_(figure.value()),
      decimals_(DecimalsOf(figure)),
      plot_{.reference = ThresholdOf(figure)} {
  const bool is_delong = figure.approximate().method().find("delong") != std::string::npos;
  Add("Recommended", figure.guaranteed());
  Add(is_delong ? "DeLong" : "Approximate", figure.approximate());
}

void IntervalList::Add(const std::string& name, const v1::Bound& bound) {
  if (bound.method().empty()) return;
  const bool is_guaranteed = bound.kind() != v1::GUARANTEE_KIND_APPROXIMATE;
  if (rows_.empty()) {
    rows_.push_back({Percent(bound.confidence()) + " interval", "Range", "Kind", "Method"});
  }
  rows_.push_back({name, RangeText(bound, decimals_), is_guaranteed ? "guaranteed" : "approximate",
                   bound.method()});
  plot_.rows.push_back({name, estimate_, {bound.lower(), bound.upper()}, is_guaranteed});
}

Page::Rows SegmentTable(const SegmentList& segments, const v1::Figure& overall) {
  if (segments.empty()) return {};
  const int decimals = DecimalsOf(overall);
  Page::Rows rows = {{"Segment", "Positives", "Negatives", TitleOf(overall),
                      "Guaranteed, all at once", "Approximate", "Verdict"}};
  for (const v1::Segment& segment : segments) {
    rows.push_back({SegmentName(segment), WithCommas(segment.positive_count()),
                    WithCommas(segment.negative_count()),
                    segment.has_value() ? Rounded(segment.value(), decimals) : "one class",
                    RangeText(segment.guaranteed(), decimals),
                    RangeText(segment.delong(), decimals), VerdictWord(segment.verdict())});
  }
  return rows;
}

void AddSegmentSection(const SegmentList& segments, const v1::Figure& overall, Page& page) {
  if (segments.empty()) return;
  page.Heading("Segments");
  page.Table(SegmentTable(segments, overall));
  IntervalPlot plot{.reference = ThresholdOf(overall)};
  for (const v1::Segment& segment : segments) {
    if (!segment.has_guaranteed() && !segment.has_delong()) continue;
    const v1::Bound& bound = segment.has_guaranteed() ? segment.guaranteed() : segment.delong();
    plot.rows.push_back({SegmentName(segment),
                         segment.value(),
                         {bound.lower(), bound.upper()},
                         segment.has_guaranteed()});
  }
  constexpr size_t kMostRowsOnOneSheet = 36;
  if (plot.rows.size() <= kMostRowsOnOneSheet) {
    page.Figure(
        plot, "The confidence is for all segments at once, so also for the one that looks worst.");
  }
}

void AddInputSection(const v1::InputSummary& input, int64_t positives, int64_t negatives,
                     Page& page) {
  const auto unless_zero = [](int64_t count) { return count > 0 ? WithCommas(count) : ""; };
  page.Heading("Input");
  page.Facts({{"Rows", ClassCountsText(positives, negatives)},
              {"Rows dropped", unless_zero(input.dropped_rows())},
              {"Subjects", unless_zero(input.subject_count())},
              {"Label", input.label()},
              {"Positive class", input.positive()},
              {"Score", fmt::to_string(fmt::join(input.scores(), ", "))},
              {"Direction", input.lower_is_positive() ? "Lower is positive" : "Higher is positive"},
              {"Segments by", input.by()},
              {"Digest", input.digest()}});
}

RocPlot::Series SeriesOf(const std::string& name, const v1::RocCurve& curve) {
  const auto points_of = [](const auto& messages) {
    RocCurve points;
    for (const v1::RocPoint& point : messages) points.push_back({point.fpr(), point.tpr()});
    return points;
  };
  return {name, points_of(curve.points()), {points_of(curve.lower()), points_of(curve.upper())}};
}

v1::Tone ToneOf(v1::Verdict verdict) {
  if (verdict == v1::VERDICT_UNSPECIFIED) return v1::TONE_UNSPECIFIED;
  if (verdict == v1::VERDICT_INCONCLUSIVE) return v1::TONE_UNSURE;
  return verdict == v1::VERDICT_PASS ? v1::TONE_GOOD : v1::TONE_BAD;
}

}  // namespace rankbound::server
