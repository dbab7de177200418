#include "server/report/summaries.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/rounding.h"
#include "server/report/figures.h"
#include "server/report/text_layout.h"

namespace rankbound::server {
namespace {

template <typename AnyBound>
std::string WhereItLies(const AnyBound& bound, int decimals) {
  const std::string lower = RoundedDown(bound.lower(), decimals);
  const std::string upper = RoundedUp(bound.upper(), decimals);
  if (bound.sides() == v1::SIDES_LOWER) return "at least " + lower;
  if (bound.sides() == v1::SIDES_UPPER) return "at most " + upper;
  return "between " + lower + " and " + upper;
}

template <typename Response>
std::string IntervalSentence(const Response& response, std::string_view quantity) {
  const int decimals = DecimalsOf(response);
  if (response.has_guaranteed()) {
    return fmt::format("With {} confidence the true {} is {} (guaranteed).",
                       Percent(response.guaranteed().confidence()), quantity,
                       WhereItLies(response.guaranteed(), decimals));
  }
  const std::string caveat = "No guarantee applies to weighted rows";
  if (!response.has_delong()) return caveat + ".";
  return fmt::format("{}; with roughly {} confidence the true {} is {} (approximate).", caveat,
                     Percent(response.delong().confidence()), quantity,
                     WhereItLies(response.delong(), decimals));
}

// Rounded up to two digits, since it is a forecast.
std::string RoughCount(int64_t count) {
  int64_t unit = 1;
  while (count / unit >= 100) unit *= 10;
  const int64_t rounded = (count + unit - 1) / unit * unit;
  return WithCommas(static_cast<double>(rounded));
}

// `claim` and `denial` complete "with 95% confidence ...".
template <typename Response>
std::string VerdictSentence(const Response& response, const std::string& claim,
                            const std::string& denial) {
  const v1::Gate& gate = response.gate();
  const std::string confidence = Percent(gate.from_below().confidence());
  const std::string lower = RoundedDown(gate.from_below().lower(), DecimalsOf(response));
  const std::string upper = RoundedUp(gate.from_above().upper(), DecimalsOf(response));
  if (response.verdict() == v1::VERDICT_PASS) {
    return fmt::format("\nPASS: with {} confidence {} (one-sided bound {}).", confidence, claim,
                       lower);
  }
  if (response.verdict() == v1::VERDICT_FAIL) {
    return fmt::format("\nFAIL: with {} confidence {} (one-sided bound {}).", confidence, denial,
                       upper);
  }
  std::string text = fmt::format(
      "\nINCONCLUSIVE: these rows neither show nor rule out that {} (one-sided bounds {} and {}).",
      claim, lower, upper);
  if (gate.has_fresh_sample()) {
    text += fmt::format(
        " A fresh sample of about {} {}, {} of them positive, would probably settle it.",
        RoughCount(gate.fresh_sample().row_count()),
        response.input().subject_count() > 0 ? "subjects" : "rows",
        RoughCount(gate.fresh_sample().positive_count()));
  }
  return text +
         " Adding rows to this sample and asking again is a second look, which the "
         "confidence does not cover.";
}

std::string SegmentSentence(const SegmentList& segments) {
  if (segments.empty()) return "";
  const auto passed = std::count_if(
      segments.begin(), segments.end(),
      [](const v1::Segment& segment) { return segment.verdict() == v1::VERDICT_PASS; });
  return fmt::format(
      " The verdict is on all rows together; segments that pass on their own: {} of {}.", passed,
      segments.size());
}

std::string WhoLeads(const v1::CompareResponse& response, const std::string& a,
                     const std::string& b) {
  if (!response.has_guaranteed()) return "";
  if (response.scorers_size() > 2) {
    const bool is_best =
        std::all_of(response.scorers().begin() + 1, response.scorers().end(),
                    [](const auto& other) { return other.behind_best().lower() > 0; });
    return (is_best ? " " : " These rows do not show that ") + a + " is the best.";
  }
  if (response.guaranteed().lower() <= 0 && response.guaranteed().upper() >= 0)
    return " These rows do not show which is the better.";
  return fmt::format(" {} is the better.", response.guaranteed().lower() > 0 ? a : b);
}

}  // namespace

std::string SummaryOf(const v1::EvaluateResponse& response) {
  std::string text = fmt::format("AUC {}. {}", Rounded(response.auc(), DecimalsOf(response)),
                                 IntervalSentence(response, "AUC"));
  if (!response.has_gate()) return text;
  const double threshold = response.gate().threshold();
  return text +
         VerdictSentence(response, fmt::format("the true AUC is at least {}", threshold),
                         fmt::format("the true AUC is below {}", threshold)) +
         SegmentSentence(response.segments());
}

std::string SummaryOf(const v1::CompareResponse& response) {
  const std::string a = OnOneLine(response.score_a());
  const std::string b = OnOneLine(response.score_b());
  const std::string difference = Rounded(response.difference(), DecimalsOf(response));
  const std::string text =
      (response.scorers_size() > 2
           ? fmt::format("{} has the highest AUC of {} scorers, {} above {}. ", a,
                         response.scorers_size(), difference, b)
           : fmt::format("AUC of {} minus AUC of {}: {}. ", a, b, difference)) +
      IntervalSentence(response, "difference");
  if (!response.has_gate()) return text + WhoLeads(response, a, b);
  const double margin = -response.gate().threshold();
  const std::string claim = margin == 0
                                ? fmt::format("{} is no worse than {}", a, b)
                                : fmt::format("{} is at most {} worse than {}", a, margin, b);
  const std::string denial = margin == 0
                                 ? fmt::format("{} is worse than {}", a, b)
                                 : fmt::format("{} is more than {} worse than {}", a, margin, b);
  return text + VerdictSentence(response, claim, denial) + SegmentSentence(response.segments());
}

std::string SummaryOf(const SampleSizeQuestion& question, SampleSize size, Delta delta) {
  return fmt::format(
      "About {} rows ({} positive, {} negative). If the true AUC is {}, they have a chance of {} "
      "to "
      "show, with {} confidence, that it is at least {}.",
      WithCommas(size.positives + size.negatives), WithCommas(size.positives),
      WithCommas(size.negatives), question.expected_auc, Percent(question.power),
      Percent(delta.confidence()), question.at_least);
}

}  // namespace rankbound::server
