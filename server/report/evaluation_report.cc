#include "server/report/evaluation_report.h"

#include <fmt/core.h>

#include "server/report/figures.h"
#include "server/report/text_layout.h"

namespace rankbound::server {
namespace {

IntervalList AucIntervals(const v1::EvaluateResponse& response) {
  IntervalList list(response.auc(), DecimalsOf(response));
  list.Add("Recommended", response.guaranteed());
  list.Add("DeLong", response.delong());
  list.Add("Bootstrap", response.bootstrap());
  for (const v1::Bound& baseline : response.baselines()) {
    std::string name = baseline.method().substr(0, baseline.method().find('/'));
    name[0] = static_cast<char>(name[0] - 'a' + 'A');
    list.Add(name, baseline);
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
  const int decimals = DecimalsOf(response);
  Page::Rows rows = {{"Figure", "Value", "Guaranteed range", "Threshold"}};
  const auto add = [&](const std::string& name, double value, const v1::Bound& range = {},
                       const v1::RocPoint& rule = {}) {
    const int places = std::max(decimals, DecimalsFor({range.lower(), range.upper()}));
    rows.push_back({name, Rounded(value, places), RangeText(range, places),
                    RuleText(rule, response.input().lower_is_positive(), decimals)});
  };
  v1::Bound gini = response.guaranteed();
  gini.set_lower(2 * gini.lower() - 1);
  gini.set_upper(2 * gini.upper() - 1);
  add("Gini", response.gini(), gini);
  add("Average precision", response.average_precision());
  if (response.has_binning_error()) {
    rows.push_back(
        {"Binning error, at most", RoundedUp(response.binning_error(), decimals + 2), "", ""});
  }
  if (response.has_ks())
    add("KS", response.ks().value(), response.ks().range(), response.ks().rule());
  if (const v1::PartialAuc& partial = response.partial_auc(); response.has_partial_auc()) {
    add(fmt::format("Partial AUC, FPR {} to {}", partial.low_fpr(), partial.high_fpr()),
        partial.area(), partial.area_range());
    add("The same, standardized", partial.standardized(), partial.standardized_range());
  }
  for (const v1::OperatingPoint& point : response.operating_points()) {
    add(fmt::format("TPR at FPR {}", point.fpr()), point.tpr(), point.tpr_range(), point.rule());
  }
  for (const v1::RankStatistic& statistic : response.rank_statistics()) {
    add("W " + statistic.phi(),
        statistic.has_empirical() ? statistic.empirical() : statistic.from_curve(),
        statistic.range());
    if (statistic.has_empirical()) add("The same, from the curve", statistic.from_curve());
    if (statistic.has_smoothed()) {
      add(fmt::format("The same, smoothed by {:.3g}", statistic.bandwidth()), statistic.smoothed());
    }
  }
  return rows;
}

}  // namespace

std::string DetailsOf(const v1::EvaluateResponse& response) {
  const v1::InputSummary& input = response.input();
  const std::string positive =
      input.label().empty() ? ""
                            : fmt::format("; positive is {} = {}", input.label(), input.positive());
  return OnOneLine(
             fmt::format("{}, scored by {}{}.",
                         ClassCountsText(response.positive_count(), response.negative_count()),
                         input.scores(0), positive)) +
         "\n" + TextTable(AucIntervals(response).rows()) + TextTable(OtherFigures(response)) +
         TextTable(SegmentTable(response.segments(), "AUC", DecimalsOf(response))) +
         TextRemarks(Sentences(response.notes()), Sentences(response.guaranteed().assumptions()));
}

std::string ReportOf(const v1::EvaluateResponse& response) {
  const std::string& name = response.input().scores(0);
  const std::optional<double> threshold =
      response.has_gate() ? std::optional(response.gate().threshold()) : std::nullopt;
  Page page("Evaluation of " + name);
  page.Lead(response.summary(), ToneOf(response.verdict()));
  page.List("Warnings", Sentences(response.warnings()));

  IntervalList intervals = AucIntervals(response);
  if (!intervals.rows().empty()) page.Heading("Intervals for the true AUC");
  page.Table(intervals.rows());
  intervals.plot().reference = threshold;
  page.Figure(
      intervals.plot(),
      "A guaranteed interval holds at any sample size. An approximate one (dashed) can miss "
      "far more often than stated when a class is small or the AUC is high.");

  page.Heading("ROC curve");
  const v1::RocCurve& curve = response.curve();
  page.Figure(RocPlot{{SeriesOf(name, curve)}},
              curve.has_band()
                  ? fmt::format("With {} confidence the whole true curve lies in the shaded band.",
                                Percent(curve.band().confidence()))
                  : "The curve of these rows.");
  page.Table(OtherFigures(response));
  AddSegmentSection(response.segments(), "AUC", DecimalsOf(response), threshold, page);
  page.List("What the guarantee assumes", Sentences(response.guaranteed().assumptions()));
  page.List("Notes", Sentences(response.notes()));
  AddInputSection(response.input(), response.positive_count(), response.negative_count(), page);
  return std::move(page).Finish();
}

}  // namespace rankbound::server
