#include "server/report/summaries.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/rounding.h"
#include "core/base/status.h"
#include "core/figure/registry.h"
#include "core/table/text.h"
#include "server/report/cutoff_report.h"
#include "server/report/figures.h"
#include "server/report/phrases.h"
#include "server/report/text_layout.h"

namespace rankbound::server {
namespace {

std::string WhereItLies(const v1::Bound& bound, int decimals) {
  const std::string lower = RoundedDown(bound.lower(), decimals);
  const std::string upper = RoundedUp(bound.upper(), decimals);
  if (bound.sides() == v1::SIDES_LOWER) return "at least " + lower;
  if (bound.sides() == v1::SIDES_UPPER) return "at most " + upper;
  return "between " + lower + " and " + upper;
}

std::string IntervalSentence(const v1::Figure& figure) {
  const int decimals = DecimalsOf(figure);
  if (figure.has_guaranteed()) {
    return fmt::format("With {} confidence the true {}{} is {} (guaranteed).",
                       Percent(figure.guaranteed().confidence()), figure.name(),
                       HeldFixedText(figure.guaranteed().assumption_ids()),
                       WhereItLies(figure.guaranteed(), decimals));
  }
  const std::string caveat = figure.caveat().empty() ? "No guarantee applies" : figure.caveat();
  if (!figure.has_approximate()) return caveat + ".";
  return fmt::format("{}. With roughly {} confidence the true {} is {} (approximate).", caveat,
                     Percent(figure.approximate().confidence()), figure.name(),
                     WhereItLies(figure.approximate(), decimals));
}

// Rounded up to two digits, since it is a forecast.
std::string RoughCount(int64_t count) {
  int64_t unit = 1;
  while (count / unit >= 100) unit *= 10;
  const int64_t rounded = (count + unit - 1) / unit * unit;
  return WithCommas(static_cast<double>(rounded));
}

// `claim` and `denial` complete "with 95% confidence ...". If segments have had the last word, the
// verdict on all rows does not lead its line.
std::string VerdictSentence(const v1::Figure& figure, const v1::InputSummary& input,
                            bool is_overruled, const std::string& claim,
                            const std::string& denial) {
  const std::string start = is_overruled
                                ? "\nOn all rows together,"
                                : "\n" + absl::AsciiStrToUpper(VerdictWord(figure.verdict())) + ":";
  const v1::Gate& gate = figure.gate();
  const std::string confidence = Percent(gate.from_below().confidence());
  const std::string lower = RoundedDown(gate.from_below().lower(), DecimalsOf(figure));
  const std::string upper = RoundedUp(gate.from_above().upper(), DecimalsOf(figure));
  const char* of_what = figure.id() == "difference" ? " on the difference" : "";
  const bool has_passed = figure.verdict() == v1::VERDICT_PASS;
  if (figure.verdict() != v1::VERDICT_INCONCLUSIVE && gate.has_ceiling()) {
    return fmt::format("{} with {} confidence {}. The one-sided bounds are {} and {}.", start,
                       confidence, has_passed ? claim : denial, lower, upper);
  }
  if (figure.verdict() != v1::VERDICT_INCONCLUSIVE) {
    const bool is_by_lower = has_passed != gate.is_ceiling();
    return fmt::format("{} with {} confidence {}. The one-sided {} bound{} is {}.", start,
                       confidence, has_passed ? claim : denial, is_by_lower ? "lower" : "upper",
                       of_what, is_by_lower ? lower : upper);
  }
  std::string text = fmt::format(
      "{} these rows neither show nor rule out that {}. The one-sided bounds{} are {} "
      "and {}.",
      start, claim, of_what, lower, upper);
  if (is_overruled) return text;
  if (gate.has_fresh_sample()) {
    text += fmt::format(
        " A fresh sample of about {} {}, {} of them positive, would probably settle it.",
        RoughCount(gate.fresh_sample().row_count()),
        input.subject_count() > 0 ? "subjects" : "rows",
        RoughCount(gate.fresh_sample().positive_count()));
  }
  return text +
         " If you add rows to this sample and ask again, the stated confidence no longer holds.";
}

std::string GateSentence(const v1::Figure& figure, const v1::InputSummary& input,
                         bool is_overruled) {
  if (!figure.has_gate()) return "";
  const std::string subject =
      "the true " + figure.name() + HeldFixedText(figure.gate().from_below().assumption_ids());
  if (figure.gate().has_ceiling()) {
    const std::string range =
        fmt::format("between {} and {}", figure.gate().threshold(), figure.gate().ceiling());
    return VerdictSentence(figure, input, is_overruled, subject + " is " + range,
                           subject + " is not " + range);
  }
  const bool is_ceiling = figure.gate().is_ceiling();
  const auto statement = [&](const char* relation) {
    return fmt::format("{} is {} {}", subject, relation, figure.gate().threshold());
  };
  return VerdictSentence(figure, input, is_overruled,
                         statement(is_ceiling ? "at most" : "at least"),
                         statement(is_ceiling ? "above" : "below"));
}

// What the segments, or the bins of a calibration table, make of a verdict.
class PartVerdicts {
 public:
  template <typename Parts>
  PartVerdicts(const Parts& parts, bool each_must_pass, const char* kind = "segment")
      : count_(parts.size()), each_must_pass_(each_must_pass), kind_(kind) {
    for (const auto& part : parts) {
      const std::string name = part.name().empty() ? "(empty)" : part.name();
      if (part.verdict() == v1::VERDICT_FAIL) failed_.push_back(name);
      if (part.verdict() != v1::VERDICT_PASS) not_passed_.push_back(name);
      are_judged_ |= part.verdict() != v1::VERDICT_UNSPECIFIED;
    }
  }

  bool overrule() const { return !(each_must_pass_ ? not_passed_ : failed_).empty(); }

  // It stands before the verdicts on all rows, and is empty unless it overrules them.
  std::string Before(v1::Verdict overall) const {
    if (!overrule()) return "";
    const bool has_failed = !failed_.empty();
    const std::vector<std::string>& names = has_failed ? failed_ : not_passed_;
    const v1::Verdict verdict = has_failed ? v1::VERDICT_FAIL : overall;
    return fmt::format("\n{}: {} of {} {}: {}.", absl::AsciiStrToUpper(VerdictWord(verdict)),
                       WithCommas(names.size()), CountText(count_, kind_),
                       !has_failed         ? "could not be shown to pass"
                       : names.size() == 1 ? "is shown to fail"
                                           : "are shown to fail",
                       QuotedList(names));
  }

  // A part has one verdict, on all of the `gates` together.
  std::string After(size_t gates = 1) const {
    if (count_ == 0 || gates == 0 || overrule()) return "";
    const char* start = gates == 1 ? " The verdict is" : "\nEach verdict is";
    if (!are_judged_)
      return fmt::format("{} about all rows together, and says nothing about a {}.", start, kind_);
    if (not_passed_.empty())
      return fmt::format(" Each {} passes {}too.", kind_, gates == 1 ? "" : "every gate ");
    return fmt::format(
        "{} about all rows together. No {} is shown to fail, and {} of {} would pass{}.", start,
        kind_, WithCommas(count_ - not_passed_.size()), WithCommas(count_),
        gates == 1 ? "" : " every gate");
  }

 private:
  size_t count_;
  bool each_must_pass_;
  const char* kind_;
  bool are_judged_ = false;
  std::vector<std::string> failed_;
  std::vector<std::string> not_passed_;
};

// The rows that were dropped, and what was found in the table. Each sentence has a space before it.
std::string InputSentences(const v1::InputSummary& input, bool has_counts) {
  std::string text =
      DroppedRowsText(input.dropped_rows(), input.row_count(), has_counts ? "line" : "row");
  for (const std::string& finding : input.findings()) text += " " + finding;
  return text;
}

std::string InputSentences(const v1::CompareResponse& response) {
  const bool has_counts = !response.input().count_column().empty();
  const v1::InputSummary& other = response.baseline_input();
  v1::InputSummary both = response.input();
  both.set_row_count(both.row_count() + other.row_count());
  both.set_dropped_rows(both.dropped_rows() + other.dropped_rows());
  for (const std::string& finding : other.findings()) {
    if (std::find(both.findings().begin(), both.findings().end(), finding) == both.findings().end())
      both.add_findings(fmt::format("In {}: {}", Quoted(response.score_b()), finding));
  }
  return InputSentences(both, has_counts);
}

std::string NameOfCompared(const v1::CompareResponse& response) {
  const v1::Figure& figure = response.scorers(0).figure();
  return figure.id() == "auc" ? "AUC" : figure.name();
}

std::string WhoLeads(const v1::CompareResponse& response, const std::string& a,
                     const std::string& b) {
  const v1::Figure& difference = response.figures(0);
  if (!difference.has_guaranteed()) return "";
  if (response.scorers_size() > 2) {
    const bool is_best =
        std::all_of(response.scorers().begin() + 1, response.scorers().end(),
                    [](const auto& other) { return other.behind_best().lower() > 0; });
    return (is_best ? " " : " These rows do not show that ") + a + " is the best.";
  }
  const bool has_samples = response.has_baseline_input();
  const std::string name = NameOfCompared(response);
  if (difference.lower() <= 0 && difference.upper() >= 0) {
    const FigureKind* kind = FindFigure(response.scorers(0).figure().id());
    if (!has_samples && (kind == nullptr || !kind->has(FigureKind::kNeitherEndIsBetter)))
      return " These rows do not show which scorer is better.";
    return fmt::format(" These rows do not show that the two {} differ, nor that they are equal.",
                       name == "AUC" ? "AUCs" : "values");
  }
  const bool a_is_higher = difference.lower() > 0;
  if (has_samples) return fmt::format(" The {} is higher in {}.", name, a_is_higher ? a : b);
  return fmt::format(
      " {} {}.", a_is_higher != difference.less_is_better() ? a : b,
      name == "AUC"
          ? "is the better scorer"
          : fmt::format("has the {} {}", difference.less_is_better() ? "lower" : "higher", name));
}

}  // namespace

std::string SummaryOf(const v1::EvaluateResponse& response, bool every_segment,
                      const std::vector<std::string>& named) {
  const auto value_and_interval = [](const v1::Figure& each) {
    return OnOneLine(fmt::format("{}{} {}. {}", TitleOf(each), NameEndsInANumber(each) ? ":" : "",
                                 Rounded(each.value(), DecimalsOf(each)), IntervalSentence(each)));
  };
  const v1::Figure& figure = response.figures(0);
  std::string text = value_and_interval(figure);
  const v1::InputSummary& input = response.input();
  text += InputSentences(
      input, !input.count_column().empty() || (input.label().empty() && input.dropped_rows() > 0));
  const PartVerdicts segments(response.segments(), every_segment);
  for (const v1::Figure& other : response.figures()) {
    if (&other != &figure && std::count(named.begin(), named.end(), other.id()) > 0)
      text += "\n" + value_and_interval(other);
  }
  const v1::CalibrationCheck& calibration = response.calibration();
  if (response.has_calibration()) text += "\n" + calibration.summary();
  const bool bins_are_judged =
      response.has_calibration() && calibration.bins(0).verdict() != v1::VERDICT_UNSPECIFIED;
  const PartVerdicts bins(calibration.bins(), every_segment && bins_are_judged,
                          calibration.by_grade() ? "grade" : "bin");
  text += segments.Before(response.verdict()) + bins.Before(response.verdict());
  size_t gates = 0;
  size_t end_of_gates = 0;
  const auto add_gate = [&](const v1::Figure& gated) {
    if (!gated.has_gate()) return;
    text += GateSentence(gated, input, segments.overrule() || bins.overrule());
    if (gated.id() == "observed_over_expected") text += bins.After();
    ++gates;
    end_of_gates = text.size();
  };
  add_gate(figure);
  if (response.has_initial_auc_test()) {
    const v1::InitialAucTest& test = response.initial_auc_test();
    text += fmt::format(
        "\nThe European Central Bank's test for a fall from the initial AUC of {}, which is "
        "approximate, gives S = {:.2f} and a one-sided p {}.",
        Brief(test.initial_auc()), test.statistic(), PValueText(test.p_value()));
  }
  for (int index = 1; index < response.figures_size(); ++index) {
    add_gate(response.figures(index));
  }
  for (const v1::Cutoff& cutoff : response.cutoffs()) {
    text += "\n" + cutoff.summary();
    for (const auto& [id, its] : FiguresOf(cutoff)) add_gate(*its);
  }
  return text.insert(end_of_gates, segments.After(gates));
}

std::string DifferenceTitle(const v1::CompareResponse& response) {
  const v1::Figure& compared = response.scorers(0).figure();
  if (NameEndsInANumber(compared)) {
    return OnOneLine(
        fmt::format("{}, {} minus {}", TitleOf(compared), response.score_a(), response.score_b()));
  }
  return OnOneLine(fmt::format("{0} {1} {2} minus {3} {1} {4}", TitleOf(compared),
                               response.has_baseline_input() ? "in" : "of", response.score_a(),
                               compared.name(), response.score_b()));
}

std::string SummaryOf(const v1::CompareResponse& response, bool every_segment) {
  const v1::Figure& difference = response.figures(0);
  const std::string a = OnOneLine(response.score_a());
  const std::string b = OnOneLine(response.score_b());
  const std::string value = Rounded(difference.value(), DecimalsOf(difference));
  const bool is_a_loss = difference.less_is_better();
  const std::string text =
      (response.scorers_size() > 2
           ? fmt::format("{} has the {} {} of {} scorers, {} {} {}. ", a,
                         is_a_loss ? "lowest" : "highest", response.scorers(0).figure().name(),
                         response.scorers_size(),
                         Rounded(std::abs(difference.value()), DecimalsOf(difference)),
                         is_a_loss ? "below" : "above", b)
           : fmt::format("{}: {}. ", DifferenceTitle(response), value)) +
      IntervalSentence(difference);
  if (!difference.has_gate()) return text + WhoLeads(response, a, b) + InputSentences(response);
  const double margin = std::abs(difference.gate().threshold());
  const std::string held_fixed = HeldFixedText(difference.gate().from_below().assumption_ids());
  const auto is_worse = [&](const std::string& by) {
    return response.has_baseline_input()
               ? fmt::format("the {} in {}{} is {}{} than in {}", NameOfCompared(response), a,
                             held_fixed, by, is_a_loss ? "higher" : "lower", b)
               : fmt::format("{}{} is {}worse than {}", a, held_fixed, by, b);
  };
  const std::string claim = is_worse(margin == 0 ? "no " : fmt::format("at most {} ", margin));
  const std::string denial = is_worse(margin == 0 ? "" : fmt::format("more than {} ", margin));
  const PartVerdicts segments(response.segments(), every_segment);
  return text + InputSentences(response) + segments.Before(response.verdict()) +
         VerdictSentence(difference, response.input(), segments.overrule(), claim, denial) +
         segments.After();
}

std::string GateLines(const google::protobuf::RepeatedPtrField<v1::Figure>& figures) {
  std::string text;
  for (const v1::Figure& figure : figures) {
    text += figure.has_gate()
                ? GateSentence(figure, {}, /*is_overruled=*/false)
                : fmt::format("\nINCONCLUSIVE: nothing is guaranteed about the {}.", figure.name());
  }
  return text;
}

}  // namespace rankbound::server
