#include "server/app/evaluation/figure_message.h"

#include "core/base/status.h"
#include "server/app/common/conversions.h"

namespace rankbound::server {

absl::StatusOr<v1::Figure> Assess(const Figure& figure, const Question& question) {
  RB_ASSIGN_OR_RETURN(const Answer answer, Ask(question, figure));
  v1::Figure result;
  result.set_id(figure.id);
  result.set_name(figure.name);
  result.set_value(figure.value);
  result.set_less_is_better(figure.less_is_better);
  if (answer.guaranteed) {
    result.set_lower(answer.guaranteed->interval.lower);
    result.set_upper(answer.guaranteed->interval.upper);
    *result.mutable_guaranteed() = ToProto(*answer.guaranteed);
  } else {
    result.set_caveat(figure.obstacle.caveat);
  }
  if (answer.approximate) {
    *result.mutable_approximate() = ToProto(answer.approximate->bound);
    if (const auto error = answer.approximate->standard_error) result.set_standard_error(*error);
  }
  if (!answer.judgement || !question.gate) return result;
  v1::Gate& gate = *result.mutable_gate();
  gate.set_threshold(question.gate->threshold);
  gate.set_is_ceiling(question.gate->is_ceiling);
  if (question.gate->ceiling) gate.set_ceiling(*question.gate->ceiling);
  *gate.mutable_from_below() = ToProto(answer.judgement->from_below);
  *gate.mutable_from_above() = ToProto(answer.judgement->from_above);
  const Verdict verdict = answer.judgement->verdict;
  result.set_verdict(verdict == Verdict::kPass   ? v1::VERDICT_PASS
                     : verdict == Verdict::kFail ? v1::VERDICT_FAIL
                                                 : v1::VERDICT_INCONCLUSIVE);
  return result;
}

v1::Verdict WorseOf(v1::Verdict a, v1::Verdict b) {
  for (const v1::Verdict verdict : {v1::VERDICT_FAIL, v1::VERDICT_INCONCLUSIVE, v1::VERDICT_PASS}) {
    if (a == verdict || b == verdict) return verdict;
  }
  return v1::VERDICT_UNSPECIFIED;
}

}  // namespace rankbound::server
