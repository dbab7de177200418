#include "server/app/evaluation/figure.h"

#include <map>
#include <memory>

#include "core/base/rounding.h"
#include "core/base/status.h"
#include "core/figure/gate.h"
#include "server/app/common/conversions.h"

namespace rankbound::server {
namespace {

absl::Status AddVerdict(const Figure& figure, double threshold, const Question& question,
                        v1::Figure& result) {
  if (!figure.guaranteed) {
    return Refusal(fmt::format("the {} is {} on these rows, but a verdict", figure.name,
                               Rounded(figure.value)),
                   figure.obstacle);
  }
  const SharedDelta& delta = question.delta;
  RB_ASSIGN_OR_RETURN(const Bound below, figure.guaranteed(delta.each(), Sides::kLower));
  RB_ASSIGN_OR_RETURN(
      const Bound above,
      figure.guaranteed(delta.each().Split(question.shares_a_fail ? 2 : 1), Sides::kUpper));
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

template <typename Result>
void Remember(std::function<Result(Delta, Sides)>& method) {
  if (!method) return;
  auto known = std::make_shared<std::map<std::pair<double, Sides>, Result>>();
  method = [known, work_out = std::move(method)](Delta delta, Sides sides) {
    const auto [result, is_new] = known->try_emplace({delta.value(), sides});
    if (is_new) result->second = work_out(delta, sides);
    return result->second;
  };
}

}  // namespace

Figure FigureOf(std::string id, std::string name, const Estimate& estimate, Obstacle obstacle) {
  Figure figure{.id = std::move(id),
                .name = std::move(name),
                .value = estimate.value,
                .obstacle = std::move(obstacle)};
  if (estimate.guaranteed)
    figure.guaranteed = std::bind_front(&Estimate::Method::At, estimate.guaranteed);
  if (!estimate.approximate) return figure;
  figure.approximate = [method = estimate.approximate, error = estimate.standard_error](
                           Delta delta, Sides sides) {
    return std::optional(Figure::Approximation{method.At(delta, sides), error});
  };
  return figure;
}

Figure Unless(const std::optional<Obstacle>& obstacle, Figure figure) {
  if (!obstacle) return figure;
  figure.guaranteed = nullptr;
  figure.obstacle = *obstacle;
  return figure;
}

absl::Status Refusal(const std::string& what, const Obstacle& obstacle) {
  return InvalidArgument("{} needs a guaranteed bound. {}{}", what,
                         obstacle.caveat.empty() ? "There is none" : obstacle.caveat,
                         obstacle.remedy.empty() ? "" : ". For a guarantee, " + obstacle.remedy);
}

Figure Remembering(Figure figure) {
  Remember(figure.guaranteed);
  Remember(figure.approximate);
  return figure;
}

Figure Rescaled(const Figure& x, std::string id, std::string name, double scale, double shift) {
  const auto rescale = [=](Interval& interval) {
    interval = {scale * interval.lower + shift, scale * interval.upper + shift};
  };
  Figure figure{.id = std::move(id),
                .name = std::move(name),
                .value = scale * x.value + shift,
                .obstacle = x.obstacle};
  if (x.guaranteed) {
    figure.guaranteed = [rescale, of_x = x.guaranteed](Delta delta, Sides sides) {
      absl::StatusOr<Bound> bound = of_x(delta, sides);
      if (bound.ok()) rescale(bound->interval);
      return bound;
    };
  }
  if (!x.approximate) return figure;
  figure.approximate = [rescale, scale, of_x = x.approximate](Delta delta, Sides sides) {
    auto result = of_x(delta, sides);
    if (!result.ok()) return result;
    std::optional<Figure::Approximation>& approximation = *result;
    if (!approximation) return result;
    rescale(approximation->bound.interval);
    if (approximation->standard_error) *approximation->standard_error *= scale;
    return result;
  };
  return figure;
}

v1::Verdict WorseOf(v1::Verdict a, v1::Verdict b) {
  for (const v1::Verdict verdict : {v1::VERDICT_FAIL, v1::VERDICT_INCONCLUSIVE, v1::VERDICT_PASS}) {
    if (a == verdict || b == verdict) return verdict;
  }
  return v1::VERDICT_UNSPECIFIED;
}

v1::Verdict WithSegments(v1::Verdict verdict,
                         const google::protobuf::RepeatedPtrField<v1::Segment>& segments,
                         bool every_segment) {
  for (const v1::Segment& segment : segments) {
    if (segment.verdict() == v1::VERDICT_FAIL) return v1::VERDICT_FAIL;
    if (every_segment && segment.verdict() != v1::VERDICT_PASS)
      verdict = WorseOf(verdict, v1::VERDICT_INCONCLUSIVE);
  }
  return verdict;
}

SharedDelta SharedDelta::Among(size_t count, const std::string& members) const {
  return {total, parts * static_cast<double>(count),
          parts > 1 ? family + " in " + members : members};
}

v1::Bound SharedDelta::Restate(Bound bound) const {
  bound.guarantee.confidence = total.confidence();
  if (parts > 1) {
    bound.guarantee.Assume(
        {{assumption::kAllAtOnceId,
          fmt::format("The confidence is for {} {} at once.",
                      parts == 2 ? "both" : "all " + WithCommas(parts), family)}});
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
    result.set_caveat(figure.obstacle.caveat);
  }
  if (question.at_least)
    RB_RETURN_IF_ERROR(AddVerdict(figure, *question.at_least, question, result));
  if (!figure.approximate) return result;
  RB_ASSIGN_OR_RETURN(const auto approximation, figure.approximate(delta.each(), question.sides));
  if (!approximation) return result;
  *result.mutable_approximate() = delta.Restate(approximation->bound);
  if (approximation->standard_error) result.set_standard_error(*approximation->standard_error);
  return result;
}

}  // namespace rankbound::server
