#include "server/report/figures.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "core/base/status.h"
#include "core/table/text.h"
#include "server/report/text_layout.h"

namespace rankbound::server {

namespace {

std::string PluralOfKind(const std::string& kind) {
  return kind + (kind.ends_with('s') ? "es" : "s");
}

bool IsADifference(const v1::Figure& figure) { return figure.id() == "difference"; }

// With several classes, a segment or a fold counts all its rows as positives.
bool HaveSeveralClasses(const SegmentList& segments) {
  return std::ranges::all_of(
      segments, [](const v1::Segment& segment) { return segment.negative_count() == 0; });
}

std::string NameWithCounts(const v1::Segment& segment, bool has_several_classes) {
  const int64_t rows = segment.positive_count() + segment.negative_count();
  if (has_several_classes)
    return fmt::format("{} ({})", SegmentName(segment), CountText(rows, "row"));
  return fmt::format("{} ({} of {} positive)", SegmentName(segment),
                     WithCommas(segment.positive_count()), WithCommas(rows));
}

std::string AllAtOnceCaption(const std::string& kind) {
  return fmt::format(
      "The confidence is for all {} at once, so it also covers the one that looks worst.",
      PluralOfKind(kind));
}

bool HaveOtherGates(const SegmentList& segments) {
  return std::ranges::any_of(segments, [](const v1::Segment& segment) {
    return std::ranges::any_of(segment.figures(), &v1::Figure::has_gate) ||
           (!segment.cutoffs().empty() && segment.verdict() != v1::VERDICT_UNSPECIFIED);
  });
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
  const v1::Bound& bound = BestBoundOf(figure);
  // An end that is not bounded says nothing about how precise the figure is.
  return DecimalsFor({bound.sides() == v1::SIDES_UPPER ? figure.value() : bound.lower(),
                      bound.sides() == v1::SIDES_LOWER ? figure.value() : bound.upper()});
}

std::string TitleOf(const v1::Figure& figure) { return Capitalized(figure.name()); }

bool NameEndsInANumber(const v1::Figure& figure) {
  return figure.name().ends_with('%') || (!figure.name().empty() && IsDigit(figure.name().back()));
}

std::string NameAndValue(const v1::Figure& figure, double value) {
  return figure.name() + (NameEndsInANumber(figure) ? " = " : " ") +
         Rounded(value, DecimalsOf(figure));
}

std::string RowCountsText(int64_t positives, int64_t negatives, const v1::InputSummary& input) {
  if (input.event_time_column().empty()) return ClassCountsText(positives, negatives);
  if (!input.has_horizon())
    return fmt::format("{} with an event and {} censored", CountText(positives, "row"),
                       WithCommas(negatives));
  return fmt::format("{} with an event by time {}, {} without and {} censored before then",
                     CountText(positives, "row"), Brief(input.horizon()), WithCommas(negatives),
                     WithCommas(input.censored_rows()));
}

std::string CountsCaveat(const v1::InputSummary& input) {
  if (input.has_horizon() && input.censored_rows() > 0) {
    return "The counts leave out the rows that were censored before the horizon. The figures allow "
           "for those rows, and so do not follow from the counts.";
  }
  return input.weight_column().empty() ? ""
                                       : "The counts are of rows without their weights, so the "
                                         "figures do not follow from them.";
}

std::optional<double> ThresholdOf(const v1::Figure& figure) {
  return figure.has_gate() ? std::optional(figure.gate().threshold()) : std::nullopt;
}

std::string RangeText(const v1::Bound& bound, int decimals) {
  if (std::isinf(bound.upper())) return "at least " + RoundedDown(bound.lower(), decimals);
  return bound.method().empty() ? "" : RangeText(Interval{bound.lower(), bound.upper()}, decimals);
}

const v1::Bound& BestBoundOf(const v1::Figure& figure) {
  return figure.has_guaranteed() ? figure.guaranteed() : figure.approximate();
}

std::string IntervalName(const v1::Bound& bound) {
  return fmt::format("{}{} {} interval",
                     std::ranges::count(bound.assumption_ids(), assumption::kAllAtOnceId) > 0
                         ? "simultaneous "
                         : "",
                     bound.kind() == v1::GUARANTEE_KIND_APPROXIMATE ? "approximate" : "guaranteed",
                     Percent(bound.confidence()));
}

IntervalList::IntervalList(const v1::Figure& figure)
    : estimate_(figure.value()),
      decimals_(DecimalsOf(figure)),
      plot_{.reference = ThresholdOf(figure),
            .has_zero_line = IsADifference(figure),
            .axis_title = TitleOf(figure)} {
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
  const bool has_several_classes = HaveSeveralClasses(segments);
  Page::Rows rows = {{Capitalized(kind), has_several_classes ? "Rows" : "Positives", "Negatives",
                      overall.id() == "auc" ? "AUC" : TitleOf(overall), "Guaranteed range",
                      "Approximate range", overall.id() == "concordance" ? "Somers' D" : "Gini",
                      HaveOtherGates(segments) ? "Verdict on all gates" : "Verdict"}};
  for (const v1::Segment& segment : segments) {
    rows.push_back({SegmentName(segment), WithCommas(segment.positive_count()),
                    has_several_classes ? "" : WithCommas(segment.negative_count()),
                    segment.has_value()   ? Rounded(segment.value(), decimals)
                    : has_several_classes ? "lacks a class"
                                          : "one class only",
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

void AddSegmentSection(const SegmentList& segments, const v1::Figure& overall,
                       const std::string& column, Page& page, const std::string& kind) {
  // The figure on all rows is a mean over the folds or the classes, and is named so.
  const std::string title = kind == "segment"       ? TitleOf(overall)
                            : overall.id() == "auc" ? "AUC"
                                                    : Capitalized(overall.id());
  IntervalPlot plot{.reference = ThresholdOf(overall), .has_zero_line = IsADifference(overall)};
  const bool has_several_classes = HaveSeveralClasses(segments);
  for (const v1::Segment& segment : segments) {
    if (!segment.has_guaranteed() && !segment.has_delong()) continue;
    const v1::Bound& bound = segment.has_guaranteed() ? segment.guaranteed() : segment.delong();
    plot.rows.push_back({NameWithCounts(segment, has_several_classes),
                         segment.value(),
                         {bound.lower(), bound.upper()},
                         segment.has_guaranteed()});
    if (plot.axis_title.empty() || segment.has_guaranteed())
      plot.axis_title = fmt::format("{}, with {}s", title, IntervalName(bound));
  }
  page.Section(Capitalized(PluralOfKind(kind)) + (column.empty() ? "" : " by " + column), [&] {
    if (segments.empty()) return;
    page.Table(SegmentTable(segments, overall, kind));
    constexpr size_t kMostRowsOnOneSheet = 36;
    if (plot.rows.size() <= kMostRowsOnOneSheet) {
      page.Figure(plot, AllAtOnceCaption(kind));
    } else {
      page.Paragraph(AllAtOnceCaption(kind));
    }
  });
}

v1::Tone ToneOf(v1::Verdict verdict) {
  if (verdict == v1::VERDICT_UNSPECIFIED) return v1::TONE_UNSPECIFIED;
  if (verdict == v1::VERDICT_INCONCLUSIVE) return v1::TONE_UNSURE;
  return verdict == v1::VERDICT_PASS ? v1::TONE_GOOD : v1::TONE_BAD;
}

}  // namespace rankbound::server
