#include "core/figure/figure.h"

#include <fmt/format.h>
#include <cmath>
#include <map>
#include <memory>
#include <utility>

#include "core/base/rounding.h"
#include "core/interval/delong.h"
#include "core/interval/design_guarantee.h"

namespace rankbound {
namespace {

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

Bound Promised(Guarantee promise, Interval interval, Delta delta, Sides sides) {
  promise.confidence = delta.confidence();
  promise.sides = sides;
  return {interval, std::move(promise)};
}

}  // namespace

void Figure::Amend(const std::function<void(Guarantee&)>& change) {
  if (guaranteed) {
    guaranteed = [change, method = std::move(guaranteed)](Delta delta, Sides sides) {
      absl::StatusOr<Bound> bound = method(delta, sides);
      if (bound.ok()) change(bound->guarantee);
      return bound;
    };
  }
  if (!approximate) return;
  approximate = [change, method = std::move(approximate)](Delta delta, Sides sides) {
    auto result = method(delta, sides);
    if (!result.ok()) return result;
    if (std::optional<Approximation>& found = *result) change(found->bound.guarantee);
    return result;
  };
}

Figure::Guaranteed Promising(Guarantee promise, IntervalAt interval) {
  promise.kind = GuaranteeKind::kFiniteSample;
  return [promise = std::move(promise), interval = std::move(interval)](Delta delta, Sides sides) {
    return Promised(promise, interval(delta, sides), delta, sides);
  };
}

Figure::Approximate Approximating(Guarantee promise, IntervalAt interval,
                                  std::optional<double> standard_error) {
  promise.Assume({assumption::kManyRows});
  return [promise = std::move(promise), interval = std::move(interval), standard_error](
             Delta delta, Sides sides) {
    return std::optional<Figure::Approximation>(
        {Promised(promise, interval(delta, sides), delta, sides), standard_error});
  };
}

Figure::Approximation NormalApproximation(double value, double standard_error, Interval range,
                                          Guarantee promise, Delta delta, Sides sides) {
  const Interval interval = NormalInterval(value, standard_error, delta, sides, range);
  return {Promised(std::move(promise), interval, delta, sides), standard_error};
}

IntervalAt LogNormalInterval(double ratio, double error_of_log) {
  if (!(ratio > 0 && error_of_log > 1e-12 && error_of_log < HUGE_VAL)) return nullptr;
  return [=](Delta delta, Sides sides) {
    const Interval logs =
        NormalInterval(std::log(ratio), error_of_log, delta, sides, {-HUGE_VAL, HUGE_VAL});
    return Interval{std::exp(logs.lower), std::exp(logs.upper)};
  };
}

Figure FigureOfDesign(double value, const RowDesign& design, NamedMethod guaranteed,
                      NamedMethod approximate) {
  const auto promise = [&design](std::string_view method, GuaranteeKind kind) {
    return DesignGuarantee(method, kind, design, *Delta::FromValue(0.5), Sides::kBoth,
                           {assumption::kScorerFixed});
  };
  Figure figure{.value = value};
  if (guaranteed.interval) {
    figure.guaranteed = Promising(promise(guaranteed.id, GuaranteeKind::kFiniteSample),
                                  std::move(guaranteed.interval));
  }
  if (approximate.interval) {
    figure.approximate = Approximating(promise(approximate.id, GuaranteeKind::kApproximate),
                                       std::move(approximate.interval), approximate.standard_error);
  }
  return Unless(design.WhyNoGuarantee(), std::move(figure));
}

void AssumePrevalence(std::optional<double> stated, const RowDesign& design, Figure& figure) {
  figure.Amend([stated, has_weights = design.has_sampling_weights()](Guarantee& promise) {
    if (stated) {
      promise.Assume(
          {{assumption::kStatedPrevalenceId,
            fmt::format("As was stated, {} of the population is positive.", Percent(*stated))}});
      return;
    }
    promise.Assume({assumption::kPrevalenceAsSampled});
    if (has_weights) promise.Assume({assumption::kSamplingWeights});
  });
}

Figure Unless(const std::optional<Obstacle>& obstacle, Figure figure) {
  if (!obstacle) return figure;
  figure.guaranteed = nullptr;
  figure.obstacle = *obstacle;
  return figure;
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
                .obstacle = x.obstacle,
                .less_is_better = x.less_is_better};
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

}  // namespace rankbound
