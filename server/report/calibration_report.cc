#include "server/report/calibration_report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "core/base/rounding.h"
#include "core/base/status.h"
#include "proto/text/view_text.h"
#include "server/report/figures.h"
#include "server/report/phrases.h"

namespace rankbound::server {
namespace {

const char* KindOfBin(const v1::CalibrationCheck& check) {
  return check.by_grade() ? "grade" : "bin";
}

std::string NameOfBin(const v1::CalibrationBin& bin) {
  return bin.name().empty() ? "(empty)" : bin.name();
}

// Enough for two digits of the least prediction.
int DecimalsOfRates(const v1::CalibrationCheck& check) {
  const double least = std::clamp(check.bins(0).mean_prediction(), 1e-4, 1e-2);
  return 1 - static_cast<int>(std::floor(std::log10(least)));
}

// A bin of a few rows with low scores has an upper end in the millions, which says nothing.
std::string RatioRangeText(v1::Bound bound) {
  if (bound.upper() > 1000) bound.set_upper(HUGE_VAL);
  return RangeText(bound, 2);
}

// Such as: above the prediction in "B" (1.72 times) and "C" (1.60 times).
std::string BinsThatDiffer(const v1::CalibrationCheck& check, bool is_above) {
  std::vector<std::string> names;
  for (const v1::CalibrationBin& bin : check.bins()) {
    const v1::Bound& rate = BestBoundOf(bin.observed_rate());
    const v1::Bound& ratio = BestBoundOf(bin.observed_over_expected());
    if (!bin.has_observed_over_expected()) {
      if (is_above && rate.lower() > 0) names.push_back(Quoted(NameOfBin(bin)));
    } else if (!ratio.method().empty() && (is_above ? ratio.lower() > 1 : ratio.upper() < 1)) {
      names.push_back(fmt::format("{} ({:.2f} times as high)", Quoted(NameOfBin(bin)),
                                  bin.observed_over_expected().value()));
    }
  }
  if (names.empty()) return "";
  return fmt::format("{} the prediction in {} of {}: {}", is_above ? "above" : "below",
                     names.size(), CountText(check.bins_size(), KindOfBin(check)),
                     fmt::join(names, ", "));
}

}  // namespace

std::string NameOfScores(Interval scores) {
  for (int digits = 3; digits < 17 && scores.lower < scores.upper; ++digits) {
    if (WithDigits(scores.lower, digits) < WithDigits(scores.upper, digits))
      return fmt::format("{:.{}g} to {:.{}g}", scores.lower, digits, scores.upper, digits);
  }
  return fmt::format("{:g}", scores.lower);
}

std::string SummaryOf(const v1::CalibrationCheck& check) {
  const v1::Figure& first = check.bins(0).observed_rate();
  const std::string above = BinsThatDiffer(check, true);
  const std::string below = BinsThatDiffer(check, false);
  if (above.empty() && below.empty()) {
    return fmt::format(
        "These rows do not show that the true rate of positives differs from the prediction in "
        "any {}, nor that the two are equal.",
        KindOfBin(check));
  }
  return OnOneLine(fmt::format("With {}{} confidence ({}) the true rate of positives{} is {}{}{}.",
                               first.has_guaranteed() ? "" : "roughly ",
                               Percent(BestBoundOf(first).confidence()),
                               first.has_guaranteed() ? "guaranteed" : "approximate",
                               HeldFixedText(first.guaranteed().assumption_ids()), above,
                               above.empty() || below.empty() ? "" : ". It is ", below));
}

TextRows CalibrationTable(const v1::CalibrationCheck& check) {
  if (check.bins().empty()) return {};
  const bool is_guaranteed = check.bins(0).observed_rate().has_guaranteed();
  const int decimals = DecimalsOfRates(check);
  TextRows rows = {{check.by_grade() ? "Grade" : "Scores", "Rows", "Positives", "Predicted",
                    "Observed", is_guaranteed ? "Guaranteed range" : "Approximate range",
                    "Observed / expected", "Jeffreys' p", "Verdict"}};
  for (const v1::CalibrationBin& bin : check.bins()) {
    const v1::Figure& ratio = bin.observed_over_expected();
    const std::string range = RatioRangeText(BestBoundOf(ratio));
    rows.push_back(
        {NameOfBin(bin), WithCommas(bin.row_count()), WithCommas(bin.positive_count()),
         Rounded(bin.mean_prediction(), decimals), Rounded(bin.observed_rate().value(), decimals),
         RangeText(BestBoundOf(bin.observed_rate()), decimals),
         ratio.id().empty() ? ""
                            : Rounded(ratio.value(), 2) + (range.empty() ? "" : " (" + range + ")"),
         bin.jeffreys_p_value() < 0.001 ? "< 0.001" : Rounded(bin.jeffreys_p_value()),
         VerdictWord(bin.verdict())});
  }
  return rows;
}

std::string CalibrationCaption(const v1::CalibrationCheck& check) {
  return fmt::format(
      "The confidence is for all {0}s at once. Jeffreys' test is approximate and is for each {0} "
      "alone; a small p means that the prediction is too low.",
      KindOfBin(check));
}

}  // namespace rankbound::server
