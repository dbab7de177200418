#include "server/app/evaluation/bounds.h"

#include "core/base/status.h"
#include "core/interval/delong.h"
#include "core/interval/gate.h"
#include "core/interval/scorer_estimate.h"
#include "server/app/common/conversions.h"

namespace rankbound::server {

v1::Bound SharedDelta::Restate(Bound bound) const {
  bound.guarantee.confidence = total.confidence();
  if (parts > 1) {
    bound.guarantee.Assume(
        {{assumption::kAllAtOnceId,
          fmt::format("The confidence is for all {} {} at once.", parts, family)}});
  }
  return ToProto(bound);
}

absl::StatusOr<v1::Verdict> RunGate(BoundMaker guaranteed, double threshold,
                                    const SharedDelta& delta, v1::Gate& gate) {
  RB_ASSIGN_OR_RETURN(const Bound below, guaranteed(delta.each(), Sides::kLower));
  RB_ASSIGN_OR_RETURN(const Bound above, guaranteed(delta.each(), Sides::kUpper));
  gate.set_threshold(threshold);
  *gate.mutable_from_below() = delta.Restate(below);
  *gate.mutable_from_above() = delta.Restate(above);
  const Verdict verdict = Judge({below.interval.lower, above.interval.upper}, threshold);
  if (verdict == Verdict::kInconclusive) return v1::VERDICT_INCONCLUSIVE;
  return verdict == Verdict::kPass ? v1::VERDICT_PASS : v1::VERDICT_FAIL;
}

v1::Bound DeLongBound(double estimate, double standard_error, const RowDesign& design,
                      const SharedDelta& delta, Sides sides, Interval range) {
  return delta.Restate({NormalInterval(estimate, standard_error, delta.each(), sides, range),
                        DeLongGuarantee(design, delta.each(), sides)});
}

absl::Status CheckGateIsPossible(const RowDesign& design) {
  if (design.allows_guarantee()) return absl::OkStatus();
  return InvalidArgument(
      "a verdict needs a guaranteed bound, and none covers sampling weights; leave out --at-least "
      "or --margin to get the approximate interval");
}

}  // namespace rankbound::server
