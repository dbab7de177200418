#include "server/report/cutoff_report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "core/base/status.h"
#include "core/table/typed/narrow_floats.h"
#include "server/report/phrases.h"

namespace rankbound::server {
namespace {

// Such as "0.771 (0.751 to 0.790)".
std::string ValueAndRange(const v1::Figure& figure) {
  if (figure.id().empty()) return "";
  const int decimals = DecimalsOf(figure);
  const std::string range =
      RangeText(figure.has_guaranteed() ? figure.guaranteed() : figure.approximate(), decimals);
  return Rounded(figure.value(), decimals) + (range.empty() ? "" : " (" + range + ")");
}

std::string KindOfRanges(const v1::Figure& figure) {
  return figure.has_guaranteed() ? "guaranteed" : "approximate";
}

std::string RuleOfGrades(double threshold, const v1::InputSummary& input) {
  const bool down = input.lower_is_positive();
  const double place = down ? std::min<double>(std::floor(threshold), input.grades_size())
                            : std::max(std::ceil(threshold), 1.0);
  if (place < 1 || place > input.grades_size()) return "no grade";
  return fmt::format("{} = {} or {} grade", input.scores(0),
                     input.grades(static_cast<int>(place) - 1), down ? "an earlier" : "a later");
}

}  // namespace

std::array<std::pair<std::string_view, const v1::Figure*>, 8> FiguresOf(const v1::Cutoff& cutoff) {
  return {{{"sensitivity", &cutoff.sensitivity()},
           {"specificity", &cutoff.specificity()},
           {"precision", &cutoff.precision()},
           {"negative_predictive_value", &cutoff.negative_predictive_value()},
           {"share_flagged", &cutoff.share_flagged()},
           {"lift", &cutoff.lift()},
           {"positive_likelihood_ratio", &cutoff.positive_likelihood_ratio()},
           {"negative_likelihood_ratio", &cutoff.negative_likelihood_ratio()}}};
}

std::string RuleText(double threshold, const v1::InputSummary& input) {
  if (!input.grades().empty()) return RuleOfGrades(threshold, input);
  const bool down = input.lower_is_positive();
  // A threshold that was chosen may lie just beside a score, which is then the shorter to write.
  const std::string at = fmt::format("{}", threshold);
  const std::string beside =
      fmt::format("{}", std::nextafter(threshold, down ? HUGE_VAL : -HUGE_VAL) + 0.0);
  const bool is_strict = beside.size() + 2 < at.size();
  return fmt::format("{} {}{} {}", input.scores(0), down ? "<" : ">", is_strict ? "" : "=",
                     is_strict ? beside : at);
}

bool IsBriefThreshold(double threshold) {
  return IsBrief(threshold) || IsBrief(std::nextafter(threshold, HUGE_VAL)) ||
         IsBrief(std::nextafter(threshold, -HUGE_VAL));
}

double ShortThreshold(double threshold, std::span<const double> scores, Interval allowed) {
  if (IsBriefThreshold(threshold)) return threshold;
  double below = -HUGE_VAL;  // The nearest scores on each side.
  double above = HUGE_VAL;
  for (const double score : scores)
    score < threshold ? below = std::max(below, score) : above = std::min(above, score);
  allowed.upper = std::min(allowed.upper, above);
  if (below >= allowed.lower) allowed.lower = std::nextafter(below, HUGE_VAL);
  // numpy compares float32 scores with the float32 that is nearest to the printed number.
  const auto single = static_cast<float>(below);
  const bool may_be_single =
      single < static_cast<float>(above) && (below == single || below == SingleAsPrinted(single));
  const double magnitude = std::floor(std::log10(std::abs(threshold)));
  for (int digits = 4; digits < 15; ++digits) {
    const double step = std::pow(10.0, magnitude + 1 - digits);
    for (const double shift : {0.0, step / 2, -step / 2}) {
      const double candidate = WithDigits(threshold + shift, digits);
      const bool flags_more = may_be_single && static_cast<float>(candidate) == single;
      if (allowed.Contains(candidate) && !flags_more) return candidate;
    }
  }
  return threshold;
}

std::string SummaryOf(const v1::Cutoff& cutoff, bool is_rounded) {
  if (!cutoff.has_threshold()) {
    return fmt::format(
        "INCONCLUSIVE: on these rows no threshold can be shown to have a {} of at least {}.",
        cutoff.target_figure(), cutoff.target());
  }
  std::vector<std::string> parts;
  std::string confidence;
  std::vector<std::string> only_approximate;
  std::string said;
  for (const v1::Figure* figure :
       {&cutoff.sensitivity(), &cutoff.specificity(), &cutoff.precision()}) {
    if (figure->id().empty() || figure->id() == cutoff.target_figure()) continue;
    // What the figure before holds fixed need not be said again.
    const std::string held_fixed = HeldFixedText(figure->guaranteed().assumption_ids());
    parts.push_back(fmt::format("the {}{} is {}", figure->name(),
                                held_fixed == std::exchange(said, held_fixed) && !held_fixed.empty()
                                    ? ", likewise,"
                                    : held_fixed,
                                ValueAndRange(*figure)));
    confidence = Percent(figure->approximate().confidence());
    if (!figure->has_guaranteed()) only_approximate.push_back("the " + figure->name());
  }
  const std::string ranges =
      only_approximate.empty() || only_approximate.size() == parts.size()
          ? fmt::format("The ranges are {} {} intervals.",
                        only_approximate.empty() ? "guaranteed" : "approximate", confidence)
          : fmt::format("The ranges are {} intervals, which are guaranteed except for {}.",
                        confidence, fmt::join(only_approximate, " and "));
  const std::string last = parts.back();
  parts.pop_back();
  const std::string figures = fmt::format("{} and {}. {}", fmt::join(parts, ", "), last, ranges);
  const std::string rule = OnOneLine(cutoff.rule());
  const char* rounding =
      is_rounded ? " The threshold is rounded, but flags the same rows here." : "";
  if (!cutoff.has_target())
    return fmt::format("If rows with {} are flagged, {}{}", rule, figures, rounding);
  return fmt::format(
      "Flag rows with {}: with {} confidence the true {}{} is then at least {} (guaranteed). At "
      "that threshold {}{}",
      rule, confidence, cutoff.target_figure(),
      HeldFixedText(cutoff.sensitivity().guaranteed().assumption_ids()), cutoff.target(), figures,
      rounding);
}

TextRows CutoffTable(const v1::Cutoff& cutoff) {
  if (!cutoff.has_threshold()) return {};
  TextRows rows = {
      {"At " + cutoff.rule(), "Value", "Guaranteed range", "Approximate range", "Verdict"}};
  for (const auto& [id, figure] : FiguresOf(cutoff)) {
    if (figure->id().empty()) continue;
    const int decimals = DecimalsOf(*figure);
    rows.push_back({TitleOf(*figure), Rounded(figure->value(), decimals),
                    RangeText(figure->guaranteed(), decimals),
                    RangeText(figure->approximate(), decimals), VerdictWord(figure->verdict())});
  }
  return rows;
}

TextRows CountsTable(const v1::Cutoff& cutoff) {
  if (!cutoff.has_threshold()) return {};
  return {
      {"Rows", "Positive", "Negative"},
      {"Flagged", WithCommas(cutoff.true_positives()), WithCommas(cutoff.false_positives())},
      {"Not flagged", WithCommas(cutoff.false_negatives()), WithCommas(cutoff.true_negatives())}};
}

TextRows GainsTable(const v1::EvaluateResponse& response) {
  if (response.gains().empty()) return {};
  const std::string kind = KindOfRanges(response.gains(0).sensitivity());
  TextRows rows = {{"Rows with", "Share flagged", fmt::format("Sensitivity ({})", kind),
                    fmt::format("Precision ({})", kind), "Lift"}};
  for (const v1::Cutoff& cutoff : response.gains()) {
    rows.push_back({cutoff.rule(), Rounded(cutoff.share_flagged().value()),
                    ValueAndRange(cutoff.sensitivity()), ValueAndRange(cutoff.precision()),
                    Rounded(cutoff.lift().value(), 2)});
  }
  return rows;
}

TextRows SegmentCutoffTable(const SegmentList& segments) {
  TextRows rows;
  for (const v1::Segment& segment : segments) {
    for (const v1::Cutoff& cutoff : segment.cutoffs()) {
      if (rows.empty()) {
        rows.push_back({"Segment", "Rows with",
                        fmt::format("Sensitivity ({})", KindOfRanges(cutoff.sensitivity())),
                        "Specificity", "Precision"});
      }
      rows.push_back({SegmentName(segment), cutoff.rule(), ValueAndRange(cutoff.sensitivity()),
                      ValueAndRange(cutoff.specificity()), ValueAndRange(cutoff.precision())});
    }
  }
  return rows;
}

}  // namespace rankbound::server
