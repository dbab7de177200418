#include "core/figure/question.h"

#include <cmath>
#include "core/base/rounding.h"
#include "core/base/status.h"

namespace rankbound {
namespace {

absl::StatusOr<Answer::Judgement> JudgementOn(const Figure& figure, Gate gate,
                                              const Question& question) {
  if (!figure.guaranteed) {
    return Refusal(fmt::format("the {} is {} on these rows, but a verdict", figure.name,
                               Rounded(figure.value)),
                   figure.obstacle);
  }
  const SharedDelta& delta = question.delta;
  const Delta to_pass = delta.each();
  const auto judged = [&](Delta of_lower, Delta of_upper) -> absl::StatusOr<Answer::Judgement> {
    RB_ASSIGN_OR_RETURN(const Bound below, figure.guaranteed(of_lower, Sides::kLower));
    RB_ASSIGN_OR_RETURN(const Bound above, figure.guaranteed(of_upper, Sides::kUpper));
    return Answer::Judgement{Judge({below.interval.lower, above.interval.upper}, gate),
                             delta.Restate(below), delta.Restate(above)};
  };
  const Delta to_fail = to_pass.Split(question.ways_to_fail);
  if (!gate.ceiling) return gate.is_ceiling ? judged(to_fail, to_pass) : judged(to_pass, to_fail);
  // A value outside a range can wrongly pass by one end only. One inside it can fail by either.
  absl::StatusOr<Answer::Judgement> passing = judged(to_pass, to_pass);
  if (!passing.ok() || passing->verdict == Verdict::kPass) return passing;
  return judged(to_fail.Split(2), to_fail.Split(2));
}

}  // namespace

SharedDelta SharedDelta::Among(size_t count, const std::string& members) const {
  return {total, parts * static_cast<double>(count),
          parts > 1 ? family + " in " + members : members};
}

Bound SharedDelta::Restate(Bound bound) const {
  bound.guarantee.confidence = total.confidence();
  if (parts > 1) {
    bound.guarantee.Assume(
        {{assumption::kAllAtOnceId,
          fmt::format("The confidence is for {} {} at once.",
                      parts == 2 ? "both" : "all " + WithCommas(parts), family)}});
  }
  return bound;
}

Question Question::OfEachSegment(size_t all, size_t with_both_classes, const RowDesign& design,
                                 bool has_groups) const {
  const bool all_pay =
      labels_are_random || design.subjects != nullptr || has_groups || design.is_censored();
  Question of_each = *this;
  of_each.delta = delta.Among(all_pay ? all : with_both_classes, "segments");
  return of_each;
}

Verdict Judge(Interval one_sided_ends, Gate gate) {
  if (gate.is_ceiling)
    return Judge({-one_sided_ends.upper, -one_sided_ends.lower}, {-gate.threshold});
  const auto [lower, upper] = one_sided_ends;
  const double ceiling = gate.ceiling.value_or(HUGE_VAL);
  if (lower >= gate.threshold && upper <= ceiling) return Verdict::kPass;
  return upper < gate.threshold || lower > ceiling ? Verdict::kFail : Verdict::kInconclusive;
}

absl::StatusOr<Answer> Ask(const Question& question, const Figure& figure) {
  const SharedDelta& delta = question.delta;
  Answer answer;
  if (figure.guaranteed) {
    RB_ASSIGN_OR_RETURN(const Bound bound, figure.guaranteed(delta.each(), question.sides));
    answer.guaranteed = delta.Restate(bound);
  }
  if (question.gate) {
    RB_ASSIGN_OR_RETURN(answer.judgement, JudgementOn(figure, *question.gate, question));
  }
  if (!figure.approximate) return answer;
  RB_ASSIGN_OR_RETURN(answer.approximate, figure.approximate(delta.each(), question.sides));
  if (answer.approximate) answer.approximate->bound = delta.Restate(answer.approximate->bound);
  return answer;
}

absl::Status Refusal(const std::string& what, const Obstacle& obstacle) {
  return InvalidArgument("{} needs a guaranteed bound. {}{}", what,
                         obstacle.caveat.empty() ? "There is none" : obstacle.caveat,
                         obstacle.remedy.empty() ? "" : ". For a guarantee, " + obstacle.remedy);
}

}  // namespace rankbound
