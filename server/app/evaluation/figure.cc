#include "server/app/evaluation/figure.h"

#include "core/base/rounding.h"
#include "core/base/status.h"
#include "core/interval/gate.h"
#include "server/app/common/conversions.h"

namespace rankbound::server {
namespace {

absl::Status AddVerdict(const Figure& figure, double threshold, const SharedDelta& delta,
                        v1::Figure& result) {
  if (!figure.guaranteed) {
    return InvalidArgument("a verdict needs a guaranteed bound, and the {} has none on these rows",
                           figure.name);
  }
  RB_ASSIGN_OR_RETURN(const Bound below, figure.guaranteed(delta.each(), Sides::kLower));
  RB_ASSIGN_OR_RETURN(const Bound above, figure.guaranteed(delta.each(), Sides::kUpper));
  v1::Gate& gate = *result.mutable_gate();
  gate.set_threshold(threshold);
  *gate.mutable_from_below() = delta.Restate(below);
  *gate.mutable_from_above() = delta.Restate(above);
  const Verdict verdict = Judge({below.interval.lower, above.interval.upper}, threshold);
  result.set_verdict(verdict == Verdict::kPass   ? v1::VERDICT_PASS
                     : verdict == Verdict::kFail ? v1::VERDICT_FAIL
                                                 : v1::VERDICT_INCONCLUSIVE);
  return absl::OkStatus();
}

}  // namespace

v1::Bound SharedDelta::Restate(Bound bound) const {
  bound.guarantee.confidence = total.confidence();
  if (parts > 1) {
    bound.guarantee.Assume(
        {{assumption::kAllAtOnceId,
          fmt::format("The confidence is for all {} {} at once.", WithCommas(parts), family)}});
  }
  return ToProto(bound);
}

absl::StatusOr<v1::Figure> Assess(const Figure& figure, const Question& question) {
  const SharedDelta& delta = question.delta;
  v1::Figure result;
  result.set_id(figure.id);
  result.set_name(figure.name);
  result.set_value(figure.value);
  if (figure.guaranteed) {
    RB_ASSIGN_OR_RETURN(const Bound bound, figure.guaranteed(delta.each(), question.sides));
    result.set_lower(bound.interval.lower);
    result.set_upper(bound.interval.upper);
    *result.mutable_guaranteed() = delta.Restate(bound);
  } else {
    result.set_caveat(figure.caveat);
  }
  if (question.at_least) RB_RETURN_IF_ERROR(AddVerdict(figure, *question.at_least, delta, result));
  if (!figure.approximate) return result;
  RB_ASSIGN_OR_RETURN(const auto approximation, figure.approximate(delta.each(), question.sides));
  if (!approximation) return result;
  *result.mutable_approximate() = delta.Restate(approximation->bound);
  if (approximation->standard_error) result.set_standard_error(*approximation->standard_error);
  return result;
}

}  // namespace rankbound::server
