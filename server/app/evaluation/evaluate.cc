#include "core/base/status.h"
#include "core/interval/bootstrap.h"
#include "core/interval/guaranteed.h"
#include "core/interval/sample_size.h"
#include "core/interval/scorer_estimate.h"
#include "server/app/common/conversions.h"
#include "server/app/evaluation/auc_figures.h"
#include "server/app/evaluation/curve_figures.h"
#include "server/app/evaluation/evaluator.h"
#include "server/app/evaluation/read_rows.h"
#include "server/app/evaluation/remarks.h"
#include "server/app/evaluation/segments.h"
#include "server/report/evaluation_report.h"
#include "server/report/summaries.h"

namespace rankbound::server {
namespace {

// The AUC leads the figures, and has fields of its own too.
void AddAuc(v1::Figure auc, v1::EvaluateResponse& response) {
  v1::Figure gini = GiniOf(auc);
  response.set_auc(auc.value());
  if (auc.has_guaranteed()) *response.mutable_guaranteed() = auc.guaranteed();
  if (auc.has_approximate()) *response.mutable_delong() = auc.approximate();
  if (auc.has_standard_error()) response.set_standard_error(auc.standard_error());
  if (auc.has_gate()) *response.mutable_gate() = auc.gate();
  response.set_verdict(auc.verdict());
  *response.add_figures() = std::move(auc);
  response.set_gini(gini.value());
  *response.add_figures() = std::move(gini);
}

void AddFreshSample(const ScorerEstimate& estimate, Delta delta, v1::Gate& gate) {
  const Tally& tally = estimate.tally();
  // Showing an AUC to be below the threshold is the mirror image of showing it above.
  const bool mirrored = estimate.auc() < gate.threshold();
  const double auc = std::min(mirrored ? 1 - estimate.auc() : estimate.auc(), 1 - 1e-9);
  const absl::StatusOr<SampleSize> size = PlanSampleSize(
      {.expected_auc = auc,
       .at_least = mirrored ? 1 - gate.threshold() : gate.threshold(),
       .prevalence = tally.positive_mass() / (tally.positive_mass() + tally.negative_mass()),
       .by_subjects = estimate.design().subjects != nullptr},
      delta);
  if (!size.ok()) return;
  gate.mutable_fresh_sample()->set_row_count(size->positives + size->negatives);
  gate.mutable_fresh_sample()->set_positive_count(size->positives);
  gate.mutable_fresh_sample()->set_negative_count(size->negatives);
}

absl::Status AddOtherIntervals(const v1::EvaluateRequest& request, const ScorerEstimate& estimate,
                               Delta delta, Sides sides, Work& work,
                               v1::EvaluateResponse& response) {
  if (!request.baselines() && request.bootstrap() == 0) return absl::OkStatus();
  const ScoreSample* sample = estimate.sample();
  if (sample == nullptr || estimate.design().binned) {
    return InvalidArgument("`bootstrap` and `baselines` do not apply to weights, subjects or bins");
  }
  if (request.bootstrap() != 0) {
    RB_ASSIGN_OR_RETURN(
        const Interval interval,
        BootstrapInterval(*sample, delta, sides,
                          {.rounds = request.bootstrap(), .seed = request.seed()}, work));
    Bound bound{interval, DeLongGuarantee(estimate.design(), delta, sides)};
    bound.guarantee.method = "percentile-bootstrap/1";
    *response.mutable_bootstrap() = ToProto(bound);
  }
  if (!request.baselines()) return absl::OkStatus();
  for (const std::string_view method : {kDominanceMethod, kChernoffMethod, kAgarwalMethod}) {
    RB_ASSIGN_OR_RETURN(const Bound bound, IntervalByMethod(method, *sample, delta, sides));
    *response.add_baselines() = ToProto(bound);
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::EvaluateResponse> Evaluator::Evaluate(
    RequestStream<v1::EvaluateRequest>& requests, Work& work) {
  const v1::EvaluateRequest& request = requests.first();
  RB_ASSIGN_OR_RETURN(const Delta delta, DeltaOf(request));
  RB_ASSIGN_OR_RETURN(const Sides sides, FromProto(request.sides()));
  RB_ASSIGN_OR_RETURN(const std::vector<Phi> phis, CheckCurveOptions(request));
  if (request.has_at_least() && !(request.at_least() > 0 && request.at_least() < 1)) {
    return InvalidArgument(
        "`at_least` is {}, but must be an AUC strictly between 0 and 1, such as 0.8",
        request.at_least());
  }
  RB_ASSIGN_OR_RETURN(ScoredRows rows, ReadRows(requests, backend_, work));
  if (request.has_at_least()) RB_RETURN_IF_ERROR(CheckGateIsPossible(rows.design(), "`at_least`"));
  RB_ASSIGN_OR_RETURN(const ScorerEstimate estimate,
                      ScorerEstimate::Of(rows.scores[0], rows.design(), work));

  v1::EvaluateResponse response;
  Question question{.delta = {delta}, .sides = sides};
  if (request.has_at_least()) question.at_least = request.at_least();
  RB_ASSIGN_OR_RETURN(v1::Figure auc, Assess(AucFigure(estimate), question));
  if (auc.verdict() == v1::VERDICT_INCONCLUSIVE)
    AddFreshSample(estimate, delta, *auc.mutable_gate());
  AddAuc(std::move(auc), response);
  const ClassCounts counts = CountClasses(rows);
  response.set_positive_count(counts.positives);
  response.set_negative_count(counts.negatives);
  response.set_average_precision(AveragePrecision(estimate.tally()));
  RB_ASSIGN_OR_RETURN(
      *response.add_figures(),
      Assess({"average_precision", "average precision", response.average_precision()}, {{delta}}));
  if (rows.binned) response.set_binning_error(estimate.tied_share() / 2);
  RB_RETURN_IF_ERROR(AddOtherIntervals(request, estimate, delta, sides, work, response));
  RB_RETURN_IF_ERROR(AddCurveFigures(request, phis, estimate, delta, work, response));

  const auto assess_segment = [&](const ScoredRows& part,
                                  const Question& asked) -> absl::StatusOr<v1::Figure> {
    RB_ASSIGN_OR_RETURN(const ScorerEstimate own,
                        ScorerEstimate::Of(part.scores[0], part.design(), work));
    return Assess(AucFigure(own), asked);
  };
  RB_ASSIGN_OR_RETURN(*response.mutable_segments(),
                      AssessSegments(rows, question, assess_segment, backend_.limits, work));
  for (v1::Segment& segment : *response.mutable_segments()) {
    if (segment.has_value()) segment.set_auc(segment.value());
  }

  NoteDesign(rows);
  if (!response.has_delong()) rows.notes.emplace_back(kNoDeLongNote);
  WarnOfScorer(rows.input.scores(0), estimate, rows);
  MoveRemarks(rows, response);
  response.set_summary(SummaryOf(response));
  if (request.details()) response.set_details(DetailsOf(response));
  if (request.report()) response.set_report_html(ReportOf(response));
  return response;
}

}  // namespace rankbound::server
