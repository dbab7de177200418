#include "server/report/evaluation_report.h"

#include <fmt/core.h>

#include "server/report/figures.h"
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

std::string RuleText(const v1::RocPoint& rule, bool lower_is_positive, int decimals) {
  if (!rule.has_threshold()) return "";
  return fmt::format("score {} {}: FPR {}, TPR {}",
                     lower_is_positive ? "<=" : ">=", rule.threshold(),
                     Rounded(rule.fpr(), decimals), Rounded(rule.tpr(), decimals));
}

Page::Rows OtherFigures(const v1::EvaluateResponse& response) {
  const int decimals = DecimalsOf(response.figures(0));
  Page::Rows rows = {{"Figure", "Value", "Guaranteed range", "Threshold"}};
  for (int index = 1; index < response.figures_size(); ++index) {
    const v1::Figure& figure = response.figures(index);
    const int places = std::max(decimals, DecimalsOf(figure));
    rows.push_back({TitleOf(figure), Rounded(figure.value(), places),
                    RangeText(figure.guaranteed(), places),
                    RuleText(figure.rule(), response.input().lower_is_positive(), decimals)});
  }
  if (response.has_binning_error()) {
    rows.push_back(
        {"Binning error, at most", RoundedUp(response.binning_error(), decimals + 2), "", ""});
  }
  return rows;
}

}  // namespace

std::string DetailsOf(const v1::EvaluateResponse& response) {
  const v1::Figure& figure = response.figures(0);
  const v1::InputSummary& input = response.input();
  const std::string positive =
      input.label().empty() ? ""
                            : fmt::format("; positive is {} = {}", input.label(), input.positive());
  return OnOneLine(
             fmt::format("{}, scored by {}{}.",
                         ClassCountsText(response.positive_count(), response.negative_count()),
                         input.scores(0), positive)) +
         "\n" + TextTable(IntervalsOf(response).rows()) + TextTable(OtherFigures(response)) +
         TextTable(SegmentTable(response.segments(), figure)) +
         TextRemarks(Sentences(response.notes()), Sentences(figure.guaranteed().assumptions()));
}

std::string ReportOf(const v1::EvaluateResponse& response) {
  const std::string& name = response.input().scores(0);
  const v1::Figure& figure = response.figures(0);
  Page page("Evaluation of " + name);
  page.Lead(response.summary(), ToneOf(figure.verdict()));
  page.Warnings(Sentences(response.warnings()));

  IntervalList intervals = IntervalsOf(response);
  if (!intervals.rows().empty()) page.Heading("Intervals for the true " + figure.name());
  page.Table(intervals.rows());
  page.Figure(
      intervals.plot(),
      "A guaranteed interval holds at any sample size. An approximate one (dashed) can miss "
      "far more often than stated when a class is small or the scorer is very good.");

  page.Heading("ROC curve");
  const v1::RocCurve& curve = response.curve();
  page.Figure(RocPlot{{SeriesOf(name, curve)}},
              curve.has_band()
                  ? fmt::format("With {} confidence the whole true curve lies in the shaded band.",
                                Percent(curve.band().confidence()))
                  : "The curve of these rows.");
  page.Table(OtherFigures(response));
  AddSegmentSection(response.segments(), figure, page);
  page.List("What the guarantee assumes", Sentences(figure.guaranteed().assumptions()));
  page.List("Notes", Sentences(response.notes()));
  AddInputSection(response.input(), response.positive_count(), response.negative_count(), page);
  return std::move(page).Finish();
}

}  // namespace rankbound::server
