#include "server/report/findings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/base/status.h"
#include "server/report/check_index.h"
#include "server/report/comparison_report.h"
#include "server/report/cutoff_report.h"
#include "server/report/evaluation_report.h"
#include "server/report/figures.h"

namespace rankbound::server {
namespace {

using Findings = std::vector<std::string>;

const SegmentList& SegmentsOfCheck(const v1::CheckResult& check) {
  return check.has_comparison() ? check.comparison().segments() : check.evaluation().segments();
}

std::string BinNoun(const v1::CalibrationCheck& calibration) {
  return calibration.by_grade() ? "grade" : "calibration bin";
}

// The segments or bins of which one thing is said, such as that they fail.
class NamedParts {
 public:
  void Add(const std::string& name, const std::string& remark) {
    names_.push_back(remark.empty() ? Quoted(name) : fmt::format("{} ({})", Quoted(name), remark));
  }

  int size() const { return static_cast<int>(names_.size()); }

  // `sentence` has a place for words such as: 2 of 7 grades: "A" and "B".
  void Report(fmt::format_string<std::string> sentence, const std::string& all,
              Findings& findings) const {
    if (names_.empty()) return;
    constexpr size_t kMostNamed = 12;
    const size_t named = std::min(names_.size(), kMostNamed);
    findings.push_back(fmt::format(
        sentence,
        fmt::format(
            "{} of {}: {}{}", WithCommas(names_.size()), all,
            fmt::join(names_.begin(), names_.begin() + named, ", "),
            named < names_.size() ? fmt::format(" and {} more", names_.size() - named) : "")));
  }

 private:
  std::vector<std::string> names_;
};

// The figure that kept a segment from passing, with its value.
std::string ShortfallOf(const v1::Segment& segment, const v1::Figure& overall) {
  if (!segment.has_value()) return "lacks a class";
  std::vector<const v1::Figure*> figures = {&segment.gini()};
  for (const v1::Figure& figure : segment.figures()) figures.push_back(&figure);
  for (const v1::Cutoff& cutoff : segment.cutoffs()) {
    for (const auto& [id, figure] : FiguresOf(cutoff)) figures.push_back(figure);
  }
  for (const v1::Figure* figure : figures) {
    if (figure->has_gate() && figure->verdict() == segment.verdict())
      return NameAndValue(*figure, figure->value());
  }
  return overall.has_gate() ? NameAndValue(overall, segment.value()) : "";
}

template <typename Response>
void AddSegmentFindings(const Response& response, Findings& findings) {
  const SegmentList& segments = response.segments();
  if (std::ranges::all_of(segments, [](const v1::Segment& segment) {
        return segment.verdict() == v1::VERDICT_UNSPECIFIED;
      }))
    return;
  NamedParts failed;
  NamedParts unsettled;
  for (const v1::Segment& segment : segments) {
    if (segment.verdict() == v1::VERDICT_PASS) continue;
    (segment.verdict() == v1::VERDICT_FAIL ? failed : unsettled)
        .Add(SegmentName(segment), ShortfallOf(segment, response.figures(0)));
  }
  const std::string all = CountText(segments.size(), "segment") + " by " + response.input().by();
  failed.Report("The gate is shown to fail in {}.", all, findings);
  unsettled.Report("Taken alone, the rows are too few to fail or pass in {}.", all, findings);
}

// A rate that is proved to be off is a finding even where no gate, or a lenient one, lets it pass.
void AddBinFindings(const v1::CalibrationCheck& calibration, double level, Findings& findings) {
  NamedParts failed;
  NamedParts unsettled;
  NamedParts too_low;
  NamedParts too_high;
  NamedParts rejected;
  for (const v1::CalibrationBin& bin : calibration.bins()) {
    const v1::Figure& rate = bin.observed_rate();
    const std::string rates = fmt::format("{:.3g}% observed, {:.3g}% predicted", 100 * rate.value(),
                                          100 * bin.mean_prediction());
    if (bin.verdict() == v1::VERDICT_FAIL) failed.Add(bin.name(), rates);
    if (bin.verdict() == v1::VERDICT_INCONCLUSIVE) unsettled.Add(bin.name(), "");
    const v1::Figure& ratio = bin.observed_over_expected();
    const std::string p_value = "p " + PValueText(bin.jeffreys_p_value());
    if (ratio.has_guaranteed() && ratio.lower() > 1) {
      too_low.Add(bin.name(), fmt::format("{}, Jeffreys' {}", rates, p_value));
    } else if (ratio.has_guaranteed() && ratio.upper() < 1) {
      too_high.Add(bin.name(), rates);
    } else if (bin.verdict() != v1::VERDICT_FAIL && bin.jeffreys_p_value() < level &&
               rate.value() > bin.mean_prediction()) {
      rejected.Add(bin.name(), fmt::format("{}, {}", rates, p_value));
    }
  }
  const std::string all = CountText(calibration.bins_size(), BinNoun(calibration));
  failed.Report("The gate is shown to fail in {}.", all, findings);
  too_low.Report("The predictions are shown to be too low in {}.", all, findings);
  too_high.Report("The predictions are shown to be too high in {}.", all, findings);
  if (unsettled.size() == calibration.bins_size() && unsettled.size() > 1) {
    findings.push_back(
        fmt::format("The gate could not be settled for any single one of the {}.", all));
  } else {
    unsettled.Report("Taken alone, the rows are too few to fail or pass in {}.", all, findings);
  }
  rejected.Report(
      "Jeffreys' test, which is approximate, finds the predictions too low in {}. No guaranteed "
      "interval shows this.",
      all, findings);
}

v1::Verdict VerdictByInterval(const v1::Bound& bound, const v1::Gate& gate) {
  const double floor = gate.is_ceiling() ? -HUGE_VAL : gate.threshold();
  const double ceiling = gate.has_ceiling()  ? gate.ceiling()
                         : gate.is_ceiling() ? gate.threshold()
                                             : HUGE_VAL;
  if (bound.lower() >= floor && bound.upper() <= ceiling) return v1::VERDICT_PASS;
  return bound.upper() < floor || bound.lower() > ceiling ? v1::VERDICT_FAIL
                                                          : v1::VERDICT_INCONCLUSIVE;
}

// An approximate interval that straddles the limit contradicts nothing: it has two sides, where a
// verdict needs one.
void AddIntervalFindings(const v1::CheckResult& check, Findings& findings) {
  for (const auto& [title, figure] : GatedFiguresOf(check)) {
    if (!figure.has_approximate()) continue;
    const v1::Verdict verdict = VerdictByInterval(figure.approximate(), figure.gate());
    if (verdict == v1::VERDICT_INCONCLUSIVE || verdict == figure.verdict()) continue;
    const bool is_delongs = figure.approximate().method().find("delong") != std::string::npos;
    findings.push_back(fmt::format(
        "{}: {} approximate interval, {}, would {} the gate. The guaranteed verdict is {}.", title,
        is_delongs ? "DeLong's" : "the", RangeText(figure.approximate(), DecimalsOf(figure)),
        VerdictWord(verdict), Quoted(VerdictWord(figure.verdict()))));
  }
}

void AddInitialAucFinding(const v1::EvaluateResponse& evaluation, double level,
                          Findings& findings) {
  const auto change = std::ranges::find(evaluation.figures(), "auc_change", &v1::Figure::id);
  if (!evaluation.has_initial_auc_test() || change == evaluation.figures().end()) return;
  const v1::InitialAucTest& test = evaluation.initial_auc_test();
  const bool finds_a_fall = test.p_value() < level;
  if (finds_a_fall == (change->verdict() == v1::VERDICT_FAIL)) return;
  findings.push_back(fmt::format(
      "The European Central Bank's test, which is approximate, finds {} fall from the initial AUC "
      "of {} (p {}). {}",
      finds_a_fall ? "a" : "no", Brief(test.initial_auc()), PValueText(test.p_value()),
      change->has_gate()
          ? fmt::format("The gate asks for a change of {}, and its guaranteed verdict is {}.",
                        LimitText(change->gate()), Quoted(VerdictWord(change->verdict())))
          : "No gate judges that fall."));
}

void AddPairedTestFinding(const v1::CompareResponse& comparison, double level, Findings& findings) {
  const v1::Figure& difference = comparison.figures(0);
  if (!comparison.has_delong() || comparison.delong().p_value() >= level) return;
  const bool is_worse = (difference.value() < 0) != difference.less_is_better();
  const bool is_excused =
      is_worse && difference.has_gate() && difference.verdict() != v1::VERDICT_FAIL;
  const bool is_unproved =
      difference.has_guaranteed() && difference.lower() <= 0 && difference.upper() >= 0;
  if (!is_excused && !is_unproved) return;
  findings.push_back(fmt::format(
      "{}, which is approximate, finds the {} {} {} {} than {} {} (p {}). {}",
      ApproximateTestName(comparison), comparison.scorers(0).figure().name(),
      difference.value() < 0 ? "lower" : "higher", comparison.has_baseline_input() ? "in" : "for",
      comparison.score_a(), comparison.has_baseline_input() ? "in" : "for", comparison.score_b(),
      PValueText(comparison.delong().p_value()),
      is_excused
          ? fmt::format("The gate asks for a difference of {}, and its guaranteed verdict is {}.",
                        LimitText(difference.gate()), Quoted(VerdictWord(difference.verdict())))
          : "The guaranteed interval for the difference includes 0."));
}

// A shift is a finding even if it is small enough to pass the gate.
void AddDriftFindings(const v1::DriftResponse& drift, Findings& findings) {
  NamedParts shifted;
  for (const v1::ColumnShift& column : drift.columns()) {
    if (column.reading() == v1::PSI_READING_MODERATE || column.reading() == v1::PSI_READING_LARGE)
      shifted.Add(column.name(), Rounded(column.psi()));
  }
  std::string sentence = drift.differs() ? "The two tables are shown to differ." : "";
  if (drift.differs() && !drift.columns().empty())
    sentence += fmt::format(" The most shifted column is {}.", Quoted(drift.columns(0).name()));
  if (drift.has_score()) {
    sentence += fmt::format("{}The PSI of the score {}, which is approximate, is {}.",
                            sentence.empty() ? "" : " ", Quoted(drift.score().name()),
                            Rounded(drift.score().psi()));
  }
  if (!sentence.empty()) findings.push_back(sentence);
  shifted.Report("The PSI, which is approximate, is 0.1 or more in {}.",
                 CountText(drift.columns_size(), "column"), findings);
}

Findings FindingsOfCheck(const v1::CheckResult& check, double level) {
  Findings findings;
  if (check.has_evaluation()) {
    const v1::EvaluateResponse& evaluation = check.evaluation();
    AddSegmentFindings(evaluation, findings);
    AddBinFindings(evaluation.calibration(), level, findings);
    for (const v1::Cutoff& cutoff : evaluation.cutoffs()) {
      if (!cutoff.has_threshold()) findings.push_back(cutoff.summary());
    }
    AddInitialAucFinding(evaluation, level, findings);
  }
  if (check.has_comparison()) {
    AddSegmentFindings(check.comparison(), findings);
    AddPairedTestFinding(check.comparison(), level, findings);
  }
  if (check.has_drift()) AddDriftFindings(check.drift(), findings);
  AddIntervalFindings(check, findings);
  return findings;
}

// A sentence for each score column that could hold probabilities.
void AddCalibrationCoverage(const v1::ValidateResponse& response, Findings& findings) {
  struct Coverage {
    std::vector<int> measured;
    std::vector<int> judged;
  };
  std::map<std::string, Coverage> by_score;
  for (int index = 0; index < response.checks_size(); ++index) {
    const v1::EvaluateResponse& evaluation = response.checks(index).evaluation();
    const bool is_measured = HasCalibration(evaluation);
    if (!evaluation.scores_are_probabilities() && !is_measured) continue;
    Coverage& coverage = by_score[evaluation.input().scores(0)];
    if (is_measured) coverage.measured.push_back(index);
    if (std::ranges::any_of(evaluation.figures(), [](const v1::Figure& figure) {
          return figure.id() == "observed_over_expected" && figure.has_gate();
        }))
      coverage.judged.push_back(index);
  }
  for (const auto& [score, coverage] : by_score) {
    const std::string name = Quoted(score);
    findings.push_back(
        coverage.measured.empty()
            ? fmt::format(
                  "The scores in {} could be probabilities, and their calibration was not checked.",
                  name)
        : coverage.judged.empty() ? fmt::format("The calibration of {} was measured in {}, but no "
                                                "gate judges observed over expected.",
                                                name, ChecksText(coverage.measured))
                                  : fmt::format("The calibration of {} was checked in {}.", name,
                                                ChecksText(coverage.judged)));
  }
}

// What stands for a check that has no gate.
std::vector<TitledFigure> AskedFiguresOf(const v1::EvaluateResponse& evaluation) {
  std::vector<TitledFigure> figures;
  for (const v1::Cutoff& cutoff : evaluation.cutoffs()) {
    if (!cutoff.has_threshold()) continue;
    for (const v1::Figure* figure : {&cutoff.sensitivity(), &cutoff.specificity()})
      figures.push_back({TitleOf(*figure) + " at " + cutoff.rule(), *figure});
  }
  for (const v1::Figure& figure : evaluation.figures()) {
    if (figure.id() == "observed_over_expected" || figure.id() == "net_benefit")
      figures.push_back({TitleOf(figure), figure});
  }
  if (!figures.empty()) return figures;
  for (const v1::Figure& figure : evaluation.figures()) {
    if (figures.empty() || figure.id() == "concordance")
      figures.push_back({TitleOf(figure), figure});
  }
  return figures;
}

std::vector<TitledFigure> AskedFiguresOf(const v1::CompareResponse& comparison) {
  return {{"Difference in " + comparison.scorers(0).figure().name(), comparison.figures(0)}};
}

std::vector<TitledFigure> AskedFiguresOf(const v1::DriftResponse& drift) {
  return {{"AUC for telling the tables apart", drift.figures(0)}};
}

// What has given a check a worse verdict than its figures have.
std::string OverrulingTitle(const v1::CheckResult& check) {
  const v1::CalibrationCheck& calibration = check.evaluation().calibration();
  if (check.verdict() == v1::VERDICT_FAIL &&
      std::ranges::count(calibration.bins(), v1::VERDICT_FAIL, &v1::CalibrationBin::verdict) > 0)
    return "The worst " + BinNoun(calibration);
  if (std::ranges::count(SegmentsOfCheck(check), check.verdict(), &v1::Segment::verdict) > 0)
    return "The worst segment";
  return "The check as a whole";
}

}  // namespace

std::vector<TitledFigure> GatedFiguresOf(const v1::CheckResult& check) {
  std::vector<TitledFigure> figures;
  if (check.has_comparison()) figures = AskedFiguresOf(check.comparison());
  if (check.has_drift()) figures = AskedFiguresOf(check.drift());
  for (const v1::Figure& figure : check.evaluation().figures())
    figures.push_back({TitleOf(figure), figure});
  for (const v1::Cutoff& cutoff : check.evaluation().cutoffs()) {
    for (const auto& [id, figure] : FiguresOf(cutoff))
      figures.push_back({TitleOf(*figure) + " at " + cutoff.rule(), *figure});
  }
  std::erase_if(figures, [](const TitledFigure& each) { return !each.figure.has_gate(); });
  return figures;
}

std::vector<TitledFigure> HeadlineFiguresOf(const v1::CheckResult& check) {
  std::vector<TitledFigure> figures = GatedFiguresOf(check);
  if (figures.empty())
    figures = VisitResult(check, [](const auto& result) { return AskedFiguresOf(result); });
  if (std::ranges::none_of(figures, [&](const TitledFigure& each) {
        return each.figure.verdict() == check.verdict();
      })) {
    figures.push_back({OverrulingTitle(check), {}});
    figures.back().figure.set_verdict(check.verdict());
  }
  return figures;
}

std::string LimitText(const v1::Gate& gate) {
  // Adding zero turns -0 into 0.
  const std::string threshold = Brief(gate.threshold() + 0.0);
  if (gate.has_ceiling()) return threshold + " to " + Brief(gate.ceiling());
  return (gate.is_ceiling() ? "at most " : "at least ") + threshold;
}

std::vector<std::string> FindingsOf(const v1::ValidateResponse& response) {
  CheckIndex of_checks;
  for (int index = 0; index < response.checks_size(); ++index) {
    // A reader holds an approximate test to the plan's level, whatever share a joint plan gives it.
    for (const std::string& finding :
         FindingsOfCheck(response.checks(index), 1 - response.confidence()))
      of_checks.Add(finding, index);
  }
  Findings findings;
  for (const auto& [finding, checks] : of_checks.entries())
    findings.push_back(OnOneLine(fmt::format("{}: {}", Capitalized(ChecksText(checks)), finding)));
  AddCalibrationCoverage(response, findings);
  return findings;
}

}  // namespace rankbound::server
