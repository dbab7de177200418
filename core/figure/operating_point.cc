#include "core/figure/operating_point.h"

#include <algorithm>
#include <cmath>

#include "core/base/search.h"

namespace rankbound {
namespace {

// The rule that flags the first `position` of a class's different scores. Where that is a whole
// number it flags, of the rows up to the class's next score, either none or all.
SoftThreshold RuleAt(const RateCurve& curve, double position, bool flags_the_gap) {
  const auto last = static_cast<double>(curve.scores().size() - 1);
  const double index =
      std::clamp(flags_the_gap ? std::floor(position) : std::ceil(position) - 1, 0.0, last);
  return {curve.scores()[static_cast<size_t>(index)], position - index};
}

// A rule whose true false-positive rate is shown to be below `fpr`, or above it if `is_upper`.
std::optional<SoftThreshold> RuleBeside(const RateCurve& negatives, double fpr, bool is_upper,
                                        Delta delta) {
  const auto evidence = [&](double position) {
    const ShareSample flagged = negatives.From(RuleAt(negatives, position, !is_upper));
    return is_upper ? flagged.Evidence(fpr, delta) : flagged.Mirrored().Evidence(1 - fpr, delta);
  };
  const auto scores = static_cast<double>(negatives.scores().size());
  const Probe safest{is_upper ? scores : 0, evidence(is_upper ? scores : 0)};
  if (safest.excess < 0) return std::nullopt;
  const double tolerance = 0.01 * scores / negatives.unit_count();
  const double position = LastWithExcess(safest, {scores - safest.at, evidence(scores - safest.at)},
                                         evidence, tolerance);
  return RuleAt(negatives, position, !is_upper);
}

double SensitivityEnd(const ClassRates& rates, double fpr, bool is_upper, Delta delta) {
  double end = is_upper ? 0 : 1;
  for (const DeltaPair& pair : rates.classes().Divisions(delta)) {
    const std::optional<SoftThreshold> rule =
        RuleBeside(rates.negatives, fpr, is_upper, pair.second);
    if (!rule) return is_upper ? 1 : 0;
    const ShareSample flagged = rates.positives.From(*rule);
    end = is_upper ? std::max(end, 1 - flagged.Mirrored().LowerEnd(pair.first))
                   : std::min(end, flagged.LowerEnd(pair.first));
  }
  return end;
}

// The positives' own interval at the rule, and the curve's change over the negatives' interval,
// are squared and added.
Interval ApproximateSensitivity(const ClassRates& rates, const RocCurve& curve, double fpr,
                                Delta delta, Sides sides) {
  const std::span<const double> scores = rates.negatives.scores();
  const double score = *std::partition_point(scores.begin(), scores.end() - 1, [&](double each) {
    return rates.negatives.RateFrom(each) <= fpr;
  });
  const double through = rates.negatives.RateFrom(score);
  const double above =
      score == HUGE_VAL ? 0 : rates.negatives.RateFrom(std::nextafter(score, HUGE_VAL));
  const SoftThreshold rule{score, (fpr - above) / (through - above)};
  const Interval tprs = rates.positives.From(rule).Approximate(delta, sides);
  const Interval fprs = rates.negatives.From(rule).Approximate(delta, sides);
  const double tpr = TprAt(curve, fpr);
  return {std::max(0.0, tpr - std::hypot(tpr - tprs.lower, tpr - TprAt(curve, fprs.lower))),
          std::min(1.0, tpr + std::hypot(tprs.upper - tpr, TprAt(curve, fprs.upper) - tpr))};
}

}  // namespace

Figure SensitivityAtFpr(const ClassRates& rates, const RocCurve& curve, double fpr) {
  const auto guaranteed = [&rates, fpr](Delta delta, Sides sides) -> Interval {
    const Delta each = DeltaPerSide(delta, sides);
    return {sides == Sides::kUpper ? 0 : SensitivityEnd(rates, fpr, false, each),
            sides == Sides::kLower ? 1 : SensitivityEnd(rates, fpr, true, each)};
  };
  const auto approximate = [&rates, &curve, fpr](Delta delta, Sides sides) {
    return ApproximateSensitivity(rates, curve, fpr, delta, sides);
  };
  return FigureOfDesign(TprAt(curve, fpr), rates.design(), {"roc-point/1", guaranteed},
                        {"square-and-add/1", approximate});
}

}  // namespace rankbound
