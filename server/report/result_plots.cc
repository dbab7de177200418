#include "server/report/result_plots.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "server/report/figures.h"

namespace rankbound::server {
namespace {

using DecisionPoints = google::protobuf::RepeatedPtrField<v1::DecisionPoint>;

// Such as "score: AUC 0.822 (guaranteed 95% interval 0.803 to 0.839)".
std::string LegendOf(const std::string& name, const v1::Figure& figure) {
  const int decimals = DecimalsOf(figure);
  const v1::Bound& bound = BestBoundOf(figure);
  return fmt::format("{}: {}{}", name, NameAndValue(figure, figure.value()),
                     bound.method().empty() ? ""
                                            : fmt::format(" ({} {})", IntervalName(bound),
                                                          RangeText(bound, decimals)));
}

std::string LegendOf(const v1::EvaluateResponse& response, std::string_view id) {
  const std::string& name = response.input().scores(0);
  const auto figure = std::ranges::find(response.figures(), id, &v1::Figure::id);
  return figure == response.figures().end() ? name : LegendOf(name, *figure);
}

std::string CountsOf(const v1::EvaluateResponse& response) {
  return RowCountsText(response, response.input());
}

std::string CountsOfCompared(const v1::CompareResponse& response) {
  if (!response.has_baseline_input()) return RowCountsText(response, response.input());
  return fmt::format("{} in {}; {} in {}", RowCountsText(response.scorers(0), response.input()),
                     response.score_a(),
                     RowCountsText(response.scorers(1), response.baseline_input()),
                     response.score_b());
}

RocPlot::Series RocSeriesOf(const std::string& name, const v1::RocCurve& curve) {
  const auto points_of = [](const auto& messages) {
    RocCurve points;
    for (const v1::RocPoint& point : messages) points.push_back({point.fpr(), point.tpr()});
    return points;
  };
  return {name, points_of(curve.points()), {points_of(curve.lower()), points_of(curve.upper())}};
}

CurvePlot PrecisionPlotOf(const v1::EvaluateResponse& response) {
  const v1::PrecisionRecallCurve& curve = response.precision_recall();
  const auto points_of = [](const auto& messages) {
    std::vector<CurvePlot::Point> points;
    for (const v1::PrecisionRecallPoint& point : messages)
      points.push_back({point.recall(), point.precision()});
    return points;
  };
  return {.title = "Precision-recall curve",
          .x = {"Sensitivity (recall)"},
          .y = {"Precision"},
          .series = {{LegendOf(response, "average_precision"), points_of(curve.points()),
                      points_of(curve.lower()), points_of(curve.upper())}},
          .references = {{"Guessing", {{0, curve.prevalence()}, {1, curve.prevalence()}}}},
          .counts = CountsOf(response)};
}

class DecisionCurves {
 public:
  void AddScorer(const std::string& name, const DecisionPoints& points) {
    CurvePlot::Series& series = plot_.series.emplace_back(CurvePlot::Series{.name = name});
    for (const v1::DecisionPoint& point : points) {
      series.line.push_back({point.threshold(), point.net_benefit()});
      Cover(point.threshold(), point.net_benefit());
      if (!point.has_guaranteed()) continue;
      const v1::Bound& bound = point.guaranteed();
      series.dots.push_back({series.line.back(), Interval{bound.lower(), bound.upper()}});
      Cover(point.threshold(), bound.upper());
      lowest_bound_ = std::min(lowest_bound_, bound.lower());
      intervals_ =
          fmt::format(" An upright line is a {} at that threshold alone.", IntervalName(bound));
    }
  }

  // `of_all` has the net benefit of treating all, and `whose` completes its name.
  CaptionedPlot Finish(const DecisionPoints& of_all, const std::string& whose,
                       std::string counts) && {
    CurvePlot::Series all{.name = "Treating all" + whose};
    for (const v1::DecisionPoint& point : of_all) {
      all.line.push_back({point.threshold(), point.treat_all()});
      Cover(point.threshold(), point.treat_all());
    }
    plot_.references = {all, {"Treating none", {{0, 0}, {1, 0}}}};
    // Treating all falls without end, and how far below zero it lies decides nothing.
    plot_.y.covers.lower =
        std::max(-plot_.y.covers.upper, std::min(lowest_bound_, -plot_.y.covers.upper / 8));
    plot_.counts = std::move(counts);
    return {std::move(plot_),
            "The net benefit of treating the rows whose predicted risk reaches the threshold. At "
            "any threshold, the highest line is the best rule on these rows." +
                intervals_};
  }

 private:
  void Cover(double threshold, double net_benefit) {
    plot_.x.covers.upper = std::max(plot_.x.covers.upper, threshold);
    plot_.y.covers.upper = std::max(plot_.y.covers.upper, net_benefit);
  }

  CurvePlot plot_{.title = "Decision curve",
                  .x = {"Threshold probability", {0, 0}},
                  .y = {"Net benefit", {0, 1e-3}}};
  double lowest_bound_ = 0;
  std::string intervals_;
};

}  // namespace

std::vector<CaptionedPlot> CurvesOf(const v1::EvaluateResponse& response) {
  const v1::RocCurve& curve = response.curve();
  if (curve.points().empty()) return {};
  const std::string band =
      curve.lower().empty()
          ? ""
          : fmt::format(" With {} confidence the whole true curve lies in the shaded band.",
                        Percent(curve.band().confidence()));
  std::vector<CaptionedPlot> plots = {
      {ToCurvePlot({{RocSeriesOf(LegendOf(response, "auc"), curve)}, CountsOf(response)}),
       "The ROC curve of these rows." + band}};
  const v1::PrecisionRecallCurve& precision = response.precision_recall();
  if (precision.points().empty()) return plots;
  plots.push_back(
      {PrecisionPlotOf(response),
       fmt::format("Precision and recall, at a prevalence of {:.3g}%.{}",
                   100 * precision.prevalence(), precision.lower().empty() ? "" : band)});
  return plots;
}

std::vector<CaptionedPlot> CurvesOf(const v1::CompareResponse& response) {
  const v1::RocCurve& first = response.scorers(0).curve();
  if (first.points().empty()) return {};
  RocPlot plot{.counts = CountsOfCompared(response)};
  for (const v1::RankedScorer& scorer : response.scorers()) {
    // If another figure is compared, the AUC has no interval.
    plot.series.push_back(
        RocSeriesOf(scorer.figure().id() == "auc"
                        ? LegendOf(scorer.name(), scorer.figure())
                        : fmt::format("{}: AUC {}", scorer.name(), Rounded(scorer.auc())),
                    scorer.curve()));
  }
  std::string caption = plot.series.size() > CurvePlot::kMostSeries
                            ? fmt::format("The first {} ROC curves.", CurvePlot::kMostSeries)
                            : "The ROC curves of these rows.";
  if (!first.lower().empty()) {
    caption += fmt::format(
        " With {} confidence all true curves lie in their shaded bands at once. Two bands can "
        "overlap even when the difference between the AUCs is clear.",
        Percent(first.band().confidence()));
  }
  return {{ToCurvePlot(plot), caption}};
}

std::vector<CaptionedPlot> DecisionCurvesOf(const v1::EvaluateResponse& response) {
  if (response.decision_curve().empty()) return {};
  DecisionCurves curves;
  curves.AddScorer(response.input().scores(0), response.decision_curve());
  return {std::move(curves).Finish(response.decision_curve(), "", CountsOf(response))};
}

std::vector<CaptionedPlot> DecisionCurvesOf(const v1::CompareResponse& response) {
  const DecisionPoints& first = response.scorers(0).decision_curve();
  if (first.empty()) return {};
  DecisionCurves curves;
  for (const v1::RankedScorer& scorer : response.scorers())
    curves.AddScorer(scorer.name(), scorer.decision_curve());
  return {std::move(curves).Finish(first,
                                   response.has_baseline_input() ? " in " + response.score_a() : "",
                                   CountsOfCompared(response))};
}

CaptionedPlot CalibrationPlotOf(const v1::EvaluateResponse& response) {
  const v1::CalibrationCheck& calibration = response.calibration();
  CurvePlot::Series bins{.name = LegendOf(response, "observed_over_expected")};
  double top = 1e-3;
  std::string intervals;
  for (const v1::CalibrationBin& bin : calibration.bins()) {
    CurvePlot::Dot& dot = bins.dots.emplace_back(
        CurvePlot::Dot{.at = {bin.mean_prediction(), bin.observed_rate().value()},
                       .label = calibration.by_grade() ? bin.name() : ""});
    top = std::max({top, dot.at.x, dot.at.y});
    const v1::Bound& bound = BestBoundOf(bin.observed_rate());
    if (bound.method().empty()) continue;
    dot.interval = {bound.lower(), bound.upper()};
    top = std::max(top, std::min(1.0, bound.upper()));
    intervals = ", with " + IntervalName(bound) + "s";
  }
  return {{.title = "Calibration plot",
           .x = {"Mean predicted probability", {0, top}},
           .y = {"Observed rate", {0, top}},
           .series = {bins},
           .references = {{"Perfect calibration", {{0, 0}, {1, 1}}}},
           .counts = CountsOf(response)},
          fmt::format("The observed rate in each {}{}. Above the dashed line, the predictions are "
                      "too low.",
                      calibration.by_grade() ? "grade" : "bin of the score", intervals)};
}

}  // namespace rankbound::server
