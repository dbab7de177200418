#include "server/report/figures.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace rankbound::server {
namespace {

std::string SegmentName(const v1::Segment& segment) {
  return segment.name().empty() ? "(empty)" : segment.name();
}

std::optional<double> SegmentValue(const v1::Segment& segment) {
  if (segment.has_auc()) return segment.auc();
  return segment.has_difference() ? std::optional(segment.difference()) : std::nullopt;
}

std::string VerdictWord(v1::Verdict verdict) {
  if (verdict == v1::VERDICT_UNSPECIFIED) return "";
  if (verdict == v1::VERDICT_INCONCLUSIVE) return "inconclusive";
  return verdict == v1::VERDICT_PASS ? "pass" : "fail";
}

}  // namespace

Page::Rows SegmentTable(const SegmentList& segments, const std::string& quantity, int decimals) {
  if (segments.empty()) return {};
  Page::Rows rows = {{"Segment", "Positives", "Negatives", quantity, "Guaranteed, all at once",
                      "Approximate", "Verdict"}};
  for (const v1::Segment& segment : segments) {
    const std::optional<double> value = SegmentValue(segment);
    rows.push_back({SegmentName(segment), WithCommas(segment.positive_count()),
                    WithCommas(segment.negative_count()),
                    value ? Rounded(*value, decimals) : "one class",
                    RangeText(segment.guaranteed(), decimals),
                    RangeText(segment.delong(), decimals), VerdictWord(segment.verdict())});
  }
  return rows;
}

void AddSegmentSection(const SegmentList& segments, const std::string& quantity, int decimals,
                       std::optional<double> reference, Page& page) {
  if (segments.empty()) return;
  page.Heading("Segments");
  page.Table(SegmentTable(segments, quantity, decimals));
  IntervalPlot plot{.reference = reference};
  for (const v1::Segment& segment : segments) {
    if (!segment.has_guaranteed() && !segment.has_delong()) continue;
    const v1::Bound& bound = segment.has_guaranteed() ? segment.guaranteed() : segment.delong();
    plot.rows.push_back({SegmentName(segment),
                         *SegmentValue(segment),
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
