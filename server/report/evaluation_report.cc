#include "server/report/evaluation_report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/base/status.h"
#include "server/report/cutoff_report.h"
#include "server/report/figures.h"
#include "server/report/methods.h"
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

Page::Rows OtherFigures(const v1::EvaluateResponse& response) {
  const int decimals = DecimalsOf(response.figures(0));
  Page::Rows rows = {{"Figure", "Value", "Guaranteed range", "Approximate range", "Threshold"}};
  for (int index = 1; index < response.figures_size(); ++index) {
    const v1::Figure& figure = response.figures(index);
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

std::string RowsText(const v1::EvaluateResponse& response) {
  if (response.classes().empty())
    return ClassCountsText(response.positive_count(), response.negative_count());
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
  return all;
}

RocCurve CoordinatesOf(const google::protobuf::RepeatedPtrField<v1::PrecisionRecallPoint>& points) {
  RocCurve curve;
  for (const v1::PrecisionRecallPoint& point : points)
    curve.push_back({point.recall(), point.precision()});
  return curve;
}

void AddCurves(const v1::EvaluateResponse& response, Page& page) {
  if (!response.has_curve()) return;
  const std::string& name = response.input().scores(0);
  const v1::RocCurve& curve = response.curve();
  const std::string caption =
      curve.has_band()
          ? fmt::format("With {} confidence the whole true curve lies in the shaded band.",
                        Percent(curve.band().confidence()))
          : "This is the curve of these rows. It has no band.";
  page.Heading("ROC curve");
  page.Figure(RocPlot{{SeriesOf(name, curve)}}, caption);
  const v1::PrecisionRecallCurve& precision = response.precision_recall();
  page.Heading("Precision and recall");
  page.Figure(RocPlot{{{name,
                        CoordinatesOf(precision.points()),
                        {CoordinatesOf(precision.lower()), CoordinatesOf(precision.upper())}}},
                      precision.prevalence()},
              fmt::format("It is drawn for a prevalence of {:.3g}%. {}",
                          100 * precision.prevalence(), caption));
}

void AddCutoffSections(const v1::EvaluateResponse& response, Page& page) {
  const auto has_threshold = [](const v1::Cutoff& cutoff) { return cutoff.has_threshold(); };
  if (std::any_of(response.cutoffs().begin(), response.cutoffs().end(), has_threshold)) {
    page.Heading("Cut-offs");
    for (const v1::Cutoff& cutoff : response.cutoffs()) page.Table(CutoffTable(cutoff));
    page.Paragraph("The confidence is for each range separately, not for all of them together.");
  }
  if (!response.gains().empty()) page.Heading("Gains");
  page.Table(GainsTable(response));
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
  for (const v1::Cutoff& cutoff : response.cutoffs()) text += TextTable(CutoffTable(cutoff));
  return text + TextTable(GainsTable(response)) + SegmentText(response.folds(), figure, "fold") +
         SegmentText(response.classes(), figure, "class") +
         SegmentText(response.segments(), figure) +
         TextTable(SegmentFigureTable(response.segments())) +
         TextTable(SegmentCutoffTable(response.segments())) +
         TextRemarks(Sentences(response.notes()), AssumptionsOf(response));
}

void AddResult(const v1::EvaluateResponse& response, Page& page) {
  const v1::Figure& figure = response.figures(0);
  page.Lead(response.summary(), ToneOf(response.verdict()));
  page.Warnings(Sentences(response.warnings()));

  IntervalList intervals = IntervalsOf(response);
  if (!intervals.rows().empty()) page.Heading("Intervals for the true " + figure.name());
  page.Table(intervals.rows());
  page.Figure(intervals.plot(),
              "A guaranteed interval has its stated confidence at any sample size. An approximate "
              "one (dashed) can miss the true value far more often than stated when a class is "
              "small or the scorer is very good.");
  page.Table(OtherFigures(response));
  AddCutoffSections(response, page);
  AddCurves(response, page);
  AddSegmentSection(response.folds(), figure, page, "fold");
  AddSegmentSection(response.classes(), figure, page, "class");
  AddSegmentSection(response.segments(), figure, page);
  page.Table(SegmentFigureTable(response.segments()));
  page.Table(SegmentCutoffTable(response.segments()));
  page.List("What the guarantee assumes", AssumptionsOf(response));
  page.List("Notes", Sentences(response.notes()));
  AddInputSection("Input", response.input(), RowsText(response), page);
}

std::string ReportOf(const v1::EvaluateResponse& response) {
  return PageOn(response.classes().empty()
                    ? "Evaluation of " + response.input().scores(0)
                    : fmt::format("Evaluation of {} classes", response.classes_size()),
                response, AddResult);
}

}  // namespace rankbound::server
