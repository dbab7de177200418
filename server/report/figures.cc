#include "server/report/figures.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include "core/base/status.h"
#include "server/report/text_layout.h"

namespace rankbound::server {

namespace {

std::string PluralOfKind(const std::string& kind) {
  return kind + (kind.ends_with('s') ? "es" : "s");
}

std::string AllAtOnceCaption(const std::string& kind) {
  return fmt::format(
      "The confidence is for all {} at once, so it also covers the one that looks worst.",
      PluralOfKind(kind));
}

}  // namespace

std::string SegmentName(const v1::Segment& segment) {
  return segment.name().empty() ? "(empty)" : segment.name();
}

std::string VerdictWord(v1::Verdict verdict) {
  if (verdict == v1::VERDICT_UNSPECIFIED) return "";
  if (verdict == v1::VERDICT_INCONCLUSIVE) return "inconclusive";
  return verdict == v1::VERDICT_PASS ? "pass" : "fail";
}

std::string PValueText(double p_value) {
  return p_value < 1e-15 ? "< 1e-15" : fmt::format("= {:.2g}", p_value);
}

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
  if (std::isinf(bound.upper())) return "at least " + RoundedDown(bound.lower(), decimals);
  return bound.method().empty() ? "" : RangeText(Interval{bound.lower(), bound.upper()}, decimals);
}

IntervalList::IntervalList(const v1::Figure& figure)
    : estimate_(figure.value()),
      decimals_(DecimalsOf(figure)),
      plot_{.reference = ThresholdOf(figure)} {
  const bool is_delong = figure.approximate().method().find("delong") != std::string::npos;
  Add("rankbound", figure.guaranteed());
  Add(is_delong                                             ? "DeLong"
      : figure.approximate().method().starts_with("ledell") ? "LeDell"
                                                            : "Normal approximation",
      figure.approximate());
}

void IntervalList::Add(const std::string& name, const v1::Bound& bound) {
  if (bound.method().empty()) return;
  const bool is_guaranteed = bound.kind() != v1::GUARANTEE_KIND_APPROXIMATE;
  if (rows_.empty()) {
    rows_.push_back({Percent(bound.confidence()) + " interval", "Range", "Kind"});
  }
  rows_.push_back(
      {name, RangeText(bound, decimals_), is_guaranteed ? "guaranteed" : "approximate"});
  plot_.rows.push_back({name, estimate_, {bound.lower(), bound.upper()}, is_guaranteed});
}

Page::Rows SegmentTable(const SegmentList& segments, const v1::Figure& overall,
                        const std::string& kind) {
  if (segments.empty()) return {};
  const int decimals = DecimalsOf(overall);
  Page::Rows rows = {{Capitalized(kind), "Positives", "Negatives",
                      overall.id() == "auc" ? "AUC" : TitleOf(overall), "Guaranteed range",
                      "Approximate range", "Gini", "Verdict"}};
  for (const v1::Segment& segment : segments) {
    rows.push_back({SegmentName(segment), WithCommas(segment.positive_count()),
                    WithCommas(segment.negative_count()),
                    segment.has_value() ? Rounded(segment.value(), decimals) : "one class only",
                    RangeText(segment.guaranteed(), decimals),
                    RangeText(segment.delong(), decimals),
                    segment.has_gini() ? Rounded(segment.gini().value(), decimals) : "",
                    VerdictWord(segment.verdict())});
  }
  return rows;
}

Page::Rows SegmentFigureTable(const SegmentList& segments) {
  Page::Rows rows;
  for (const v1::Segment& segment : segments) {
    for (const v1::Figure& figure : segment.figures()) {
      if (rows.empty())
        rows.push_back(
            {"Segment", "Figure", "Value", "Guaranteed range", "Approximate range", "Verdict"});
      const int decimals = DecimalsOf(figure);
      rows.push_back({SegmentName(segment), TitleOf(figure), Rounded(figure.value(), decimals),
                      RangeText(figure.guaranteed(), decimals),
                      RangeText(figure.approximate(), decimals), VerdictWord(figure.verdict())});
    }
  }
  return rows;
}

std::string SegmentText(const SegmentList& segments, const v1::Figure& overall,
                        const std::string& kind) {
  if (segments.empty()) return "";
  return TextTable(SegmentTable(segments, overall, kind)) + "  " + AllAtOnceCaption(kind) + "\n";
}

void AddSegmentSection(const SegmentList& segments, const v1::Figure& overall, Page& page,
                       const std::string& kind) {
  if (segments.empty()) return;
  page.Heading(Capitalized(PluralOfKind(kind)));
  page.Table(SegmentTable(segments, overall, kind));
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
    page.Figure(plot, AllAtOnceCaption(kind));
  } else {
    page.Paragraph(AllAtOnceCaption(kind));
  }
}

void AddInputSection(const std::string& heading, const v1::InputSummary& input,
                     const std::string& rows, Page& page) {
  const auto unless_zero = [](int64_t count) { return count > 0 ? WithCommas(count) : ""; };
  const auto listed = [](const auto& names) { return fmt::to_string(fmt::join(names, ", ")); };
  std::string direction = input.lower_is_positive()
                              ? "A lower score stands for the positive class"
                              : "A higher score stands for the positive class";
  if (!input.lower_is_positive() && !input.lower_is_positive_for().empty()) {
    direction += ", but a lower one does for " + listed(input.lower_is_positive_for());
  }
  page.Heading(heading);
  page.Facts({{"File", input.source()},
              {"Rows", rows},
              {"Rows dropped", unless_zero(input.dropped_rows())},
              {"Label", input.label()},
              {"Positive class", input.positive()},
              {"Score", listed(input.scores())},
              {"Grades", listed(input.grades())},
              {"Direction", direction},
              {"Count column", input.count_column()},
              {"Weight column", input.weight_column()},
              {"Subject column", input.subject_column()},
              {"Subjects", unless_zero(input.subject_count())},
              {"Fold column", input.fold_column()},
              {"Group column", input.group_column()},
              {"Groups used", unless_zero(input.group_count())},
              {"Segments by", input.by()},
              {"Digest of the file", input.digest()}});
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
