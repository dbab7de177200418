#include "server/report/evaluation_report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/base/status.h"
#include "server/report/calibration_report.h"
#include "server/report/cutoff_report.h"
#include "server/report/figures.h"
#include "server/report/methods.h"
#include "server/report/result_plots.h"
#include "server/report/text_layout.h"

namespace rankbound::server {
namespace {

IntervalList IntervalsOf(const v1::EvaluateResponse& response) {
  IntervalList list(response.figures(0));
  list.Add("Bootstrap", response.bootstrap());
  for (const v1::Bound& baseline : response.baselines()) {
    list.Add(Capitalized(baseline.method().substr(0, baseline.method().find('/'))), baseline);
  }
  return list;
}

std::string PointText(const v1::RocPoint& rule, const v1::InputSummary& input, int decimals) {
  if (!rule.has_threshold()) return "";
  const bool is_exact = IsBriefThreshold(rule.threshold());
  return fmt::format("{}{}: sensitivity {}, specificity {}",
                     RuleText(is_exact ? rule.threshold() : WithDigits(rule.threshold(), 4), input),
                     is_exact ? "" : " (rounded)", Rounded(rule.tpr(), decimals),
                     Rounded(1 - rule.fpr(), decimals));
}

// The first figure has a table of its own.
Page::Rows OtherFigures(const v1::EvaluateResponse& response) {
  Page::Rows rows = FigureTable(response);
  rows.erase(rows.begin() + 1);
  return rows;
}

std::string RowsText(const v1::EvaluateResponse& response) {
  if (response.classes().empty()) return RowCountsText(response, response.input());
  return fmt::format("{} of {} classes", CountText(response.input().row_count(), "row"),
                     response.classes_size());
}

// Those of every guaranteed figure, each once.
std::vector<std::string> AssumptionsOf(const v1::EvaluateResponse& response) {
  std::vector<std::string> all;
  const auto add = [&all](const v1::Figure& figure) {
    for (const std::string& sentence : figure.guaranteed().assumptions()) {
      if (std::find(all.begin(), all.end(), sentence) == all.end()) all.push_back(sentence);
    }
  };
  for (const v1::Figure& figure : response.figures()) add(figure);
  for (const auto* cutoffs : {&response.cutoffs(), &response.gains()}) {
    for (const v1::Cutoff& cutoff : *cutoffs) {
      for (const auto& [id, figure] : FiguresOf(cutoff)) add(*figure);
    }
  }
  for (const v1::CalibrationBin& bin : response.calibration().bins()) {
    add(bin.observed_rate());
    add(bin.observed_over_expected());
  }
  return all;
}

void AddEvaluation(const v1::EvaluateResponse& response, Page& page) {
  page.Lead(response.summary(), ToneOf(response.verdict()));
  page.Warnings(Sentences(response.warnings()));
  if (response.scores_are_probabilities() && !HasCalibration(response)) {
    page.Paragraph(
        "The scores could be probabilities, and their calibration was not checked. A scorer can "
        "rank well while its probabilities are far too high or too low.");
  }
  IntervalList intervals = IntervalsOf(response);
  page.Section("Intervals for the true " + response.figures(0).name(), [&] {
    page.Table(intervals.rows());
    page.Figure(
        intervals.plot(),
        "A guaranteed interval has its stated confidence at any sample size. An approximate "
        "one (dashed) can miss the true value far more often than stated when a class is "
        "small or the scorer is very good.");
  });
  page.Table(OtherFigures(response));
  AddAskedSections(response, page);
  AddBackground(BackgroundOf(response), page);
}

}  // namespace

std::string DetailsOf(const v1::EvaluateResponse& response) {
  const v1::Figure& figure = response.figures(0);
  const v1::InputSummary& input = response.input();
  const std::string positive =
      input.label().empty() || !response.classes().empty()
          ? ""
          : fmt::format(". The positive class is {} = {}", input.label(), input.positive());
  std::string text = OnOneLine(fmt::format("{}, scored by {}{}.", RowsText(response),
                                           fmt::join(input.scores(), ", "), positive)) +
                     "\n" + TextTable(IntervalsOf(response).rows()) +
                     TextTable(OtherFigures(response));
  for (const v1::Cutoff& cutoff : response.cutoffs())
    text += TextTable(CutoffTable(cutoff)) + TextTable(CountsTable(cutoff));
  if (response.has_calibration()) {
    text += TextTable(CalibrationTable(response.calibration())) + "  " +
            CalibrationCaption(response.calibration()) + "\n";
  }
  const std::string caveat = CountsCaveat(input);
  if (!caveat.empty() && (response.has_calibration() || !response.cutoffs().empty()))
    text += "  " + caveat + "\n";
  return text + TextTable(GainsTable(response)) + SegmentText(response.folds(), figure, "fold") +
         SegmentText(response.classes(), figure, "class") +
         SegmentText(response.segments(), figure) +
         TextTable(SegmentFigureTable(response.segments())) +
         TextTable(SegmentCutoffTable(response.segments())) +
         TextRemarks(Sentences(response.notes()), AssumptionsOf(response));
}

bool HasCalibration(const v1::EvaluateResponse& response) {
  return response.has_calibration() ||
         std::ranges::any_of(response.figures(), [](const v1::Figure& figure) {
           return figure.id() == "observed_over_expected";
         });
}

Page::Rows FigureTable(const v1::EvaluateResponse& response) {
  const int decimals = DecimalsOf(response.figures(0));
  Page::Rows rows = {{"Figure", "Value", "Guaranteed range", "Approximate range", "Threshold"}};
  for (const v1::Figure& figure : response.figures()) {
    const int places = std::max(decimals, DecimalsOf(figure));
    rows.push_back({TitleOf(figure), Rounded(figure.value(), places),
                    RangeText(figure.guaranteed(), places), RangeText(figure.approximate(), places),
                    PointText(figure.rule(), response.input(), decimals)});
  }
  if (response.has_binning_error()) {
    rows.push_back({"Most that binning can change the AUC",
                    RoundedUp(response.binning_error(), decimals + 2), "", "", ""});
  }
  return rows;
}

Page::Rows OtherIntervalTable(const v1::EvaluateResponse& response) {
  if (!response.has_bootstrap() && response.baselines().empty()) return {};
  return IntervalsOf(response).rows();
}

void AddAskedSections(const v1::EvaluateResponse& response, Page& page) {
  const v1::Figure& figure = response.figures(0);
  page.Section("Cut-offs", [&] {
    if (std::ranges::none_of(response.cutoffs(), &v1::Cutoff::has_threshold)) return;
    for (const v1::Cutoff& cutoff : response.cutoffs()) {
      page.Table(CutoffTable(cutoff));
      page.Table(CountsTable(cutoff));
    }
    page.Paragraph("The confidence is for each range separately, not for all of them together. " +
                   CountsCaveat(response.input()));
  });
  page.Section("Gains", [&] { page.Table(GainsTable(response)); });
  page.Section("Calibration", [&] {
    if (!response.has_calibration()) return;
    page.Table(CalibrationTable(response.calibration()));
    page.Paragraph(CalibrationCaption(response.calibration()) + " " +
                   CountsCaveat(response.input()));
    page.Figures({CalibrationPlotOf(response)});
  });
  page.Section("Decision curve", [&] { page.Figures(DecisionCurvesOf(response)); });
  AddSegmentSection(response.folds(), figure, response.input().fold_column(), page, "fold");
  AddSegmentSection(response.classes(), figure, "", page, "class");
  AddSegmentSection(response.segments(), figure, response.input().by(), page);
  page.Section("Further figures of the segments", [&] {
    page.Table(SegmentFigureTable(response.segments()));
    page.Table(SegmentCutoffTable(response.segments()));
  });
}

Background BackgroundOf(const v1::EvaluateResponse& response) {
  return {.curves = CurvesOf(response),
          .assumptions = AssumptionsOf(response),
          .notes = Sentences(response.notes()),
          .inputs = {{"Input", InputFacts(response.input(), RowsText(response))}}};
}

std::string ReportOf(const v1::EvaluateResponse& response) {
  return PageOn(response.classes().empty()
                    ? "Evaluation of " + response.input().scores(0)
                    : fmt::format("Evaluation of {} classes", response.classes_size()),
                response, AddEvaluation);
}

}  // namespace rankbound::server
