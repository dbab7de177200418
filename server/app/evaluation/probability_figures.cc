#include "server/app/evaluation/probability_figures.h"

#include "core/base/status.h"
#include "core/figure/net_benefit.h"
#include "core/figure/observed_rates.h"
#include "core/figure/row_mean.h"
#include "server/app/evaluation/cutoff_figures.h"
#include "server/app/evaluation/figure_message.h"
#include "server/report/calibration_report.h"

namespace rankbound::server {
namespace {

absl::StatusOr<v1::CalibrationCheck> CheckCalibration(const ScoredRows& rows,
                                                      std::optional<double> prevalence,
                                                      Question question, Work& work) {
  RowDesign design = rows.design();
  const Obstacle of_folds = ObstacleBecause("the table pools the rows of several folds", "");
  if (!rows.folds.empty()) {
    design.obstacle = &of_folds;
    question.gate.reset();
  }
  RB_ASSIGN_OR_RETURN(const ObservedBins observed,
                      ObserveByBin(rows.scores[0], design, rows.grades.codes, prevalence, work));
  question.delta =
      question.delta.Among(observed.shares_of_delta, observed.by_grade ? "grades" : "bins");
  v1::CalibrationCheck check;
  check.set_by_grade(observed.by_grade);
  for (const ObservedBin& bin : observed.bins) {
    RB_RETURN_IF_ERROR(work.Check());
    v1::CalibrationBin& message = *check.add_bins();
    message.set_name(rows.grades.empty() ? NameOfScores(bin.scores) : rows.grades.names[bin.grade]);
    message.set_row_count(bin.rows);
    message.set_positive_count(bin.positives);
    message.set_mean_prediction(bin.mean_prediction);
    message.set_jeffreys_p_value(bin.jeffreys_p_value);
    RB_ASSIGN_OR_RETURN(*message.mutable_observed_rate(), Assess(bin.rate, {question.delta}));
    if (bin.ratio) {
      RB_ASSIGN_OR_RETURN(*message.mutable_observed_over_expected(), Assess(*bin.ratio, question));
      message.set_verdict(message.observed_over_expected().verdict());
    } else if (question.gate) {
      // One positive disproves a prediction of 0, and no number of negatives proves it.
      const bool has_ceiling = question.gate->is_ceiling || question.gate->ceiling;
      message.set_verdict(has_ceiling && bin.positives > 0 ? v1::VERDICT_FAIL
                                                           : v1::VERDICT_INCONCLUSIVE);
    }
  }
  check.set_summary(SummaryOf(check));
  return check;
}

}  // namespace

absl::Status AddProbabilityTables(const v1::EvaluateRequest& request, const ScoredRows& rows,
                                  const Questions& questions, Work& work,
                                  v1::EvaluateResponse& response) {
  response.set_scores_are_probabilities(!rows.binned && rows.input.grades().empty() &&
                                        AreProbabilities(rows.scores[0]));
  const std::optional<double> prevalence = StatedPrevalence(request);
  if (!request.net_benefit().empty()) {
    std::vector<const v1::Figure*> at_risks;
    for (const v1::Figure& figure : response.figures()) {
      if (figure.id() == "net_benefit") at_risks.push_back(&figure);
    }
    *response.mutable_decision_curve() = PlottedDecisionCurve(
        rows, 0, prevalence, {request.net_benefit().begin(), request.net_benefit().end()},
        at_risks);
  }
  if (!questions.IsImplied(kCalibrationRatio)) return absl::OkStatus();
  if (rows.input.repeat_count() > 0) {
    response.add_notes(
        "There is no calibration table, because the repeats would count each row several times.");
    return absl::OkStatus();
  }
  RB_ASSIGN_OR_RETURN(*response.mutable_calibration(),
                      CheckCalibration(rows, prevalence, questions.About(kCalibrationRatio), work));
  return absl::OkStatus();
}

google::protobuf::RepeatedPtrField<v1::DecisionPoint> PlottedDecisionCurve(
    const ScoredRows& rows, int scorer, std::optional<double> prevalence,
    const std::vector<double>& risks, const std::vector<const v1::Figure*>& at_risks) {
  google::protobuf::RepeatedPtrField<v1::DecisionPoint> points;
  for (const DecisionPoint& point :
       DecisionCurve(rows.scores[scorer], rows.design(), prevalence, risks)) {
    v1::DecisionPoint& message = *points.Add();
    message.set_threshold(point.risk);
    message.set_net_benefit(point.net_benefit);
    message.set_treat_all(point.treat_all);
    const size_t place = std::ranges::find(risks, point.risk) - risks.begin();
    if (place < at_risks.size() && at_risks[place]->id() == "net_benefit" &&
        at_risks[place]->has_guaranteed()) {
      *message.mutable_guaranteed() = at_risks[place]->guaranteed();
    }
  }
  return points;
}

}  // namespace rankbound::server
