#include "server/app/evaluation/evaluator.h"

#include "core/base/status.h"
#include "core/interval/sample_size.h"
#include "server/app/common/conversions.h"
#include "server/report/plan_report.h"

namespace rankbound::server {
namespace {

// A request must ask one thing, and have no option that its answer would ignore.
absl::Status CheckPlannedGoal(const v1::PlanSampleSizeRequest& request) {
  if (request.auc() == 0) return InvalidArgument("give `auc`, the true AUC that you expect");
  const bool has_floor = request.at_least() != 0;
  if (!has_floor && !request.has_width() && !request.has_other_auc()) {
    return InvalidArgument(
        "say what to plan for: `at_least` for a gate, `width` for an interval, or `other_auc` for "
        "a comparison");
  }
  if (has_floor && request.has_other_auc()) {
    return InvalidArgument("`at_least` is for one scorer; the gate of a comparison is `margin`");
  }
  if (request.has_width() && (has_floor || request.has_margin())) {
    return InvalidArgument(
        "give either `width` or `{}`; to meet both, take the larger of two plans",
        has_floor ? "at_least" : "margin");
  }
  if (!request.has_other_auc() && (request.has_correlation() || request.has_margin())) {
    return InvalidArgument("`{}` needs `other_auc`",
                           request.has_margin() ? "margin" : "correlation");
  }
  return absl::OkStatus();
}

SampleSizeQuestion SampleSizeQuestionOf(const v1::PlanSampleSizeRequest& request) {
  SampleSizeQuestion question{.expected_auc = request.auc(), .at_least = request.at_least()};
  if (request.has_prevalence()) question.prevalence = request.prevalence();
  if (request.has_power()) question.power = request.power();
  if (request.has_width()) question.width = request.width();
  if (request.has_other_auc()) {
    question.rival = PlannedRival{request.other_auc(), request.correlation(), request.margin()};
  }
  return question;
}

}  // namespace

absl::StatusOr<v1::PlanSampleSizeResponse> Evaluator::PlanSampleSize(
    const v1::PlanSampleSizeRequest& request, Work&) {
  RB_RETURN_IF_ERROR(CheckPlannedGoal(request));
  RB_ASSIGN_OR_RETURN(const Delta delta, DeltaOf(request));
  const SampleSizeQuestion question = SampleSizeQuestionOf(request);
  RB_ASSIGN_OR_RETURN(const SampleSize size, rankbound::PlanSampleSize(question, delta));
  v1::PlanSampleSizeResponse response;
  response.set_row_count(size.positives + size.negatives);
  response.set_positive_count(size.positives);
  response.set_negative_count(size.negatives);
  DescribePlan(question, request.has_correlation(), size, delta, response);
  return response;
}

}  // namespace rankbound::server
