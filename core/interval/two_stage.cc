#include "core/interval/two_stage.h"

#include <algorithm>
#include <cmath>

#include "core/base/delta.h"
#include "core/bound/matching.h"
#include "core/bound/two_stage_bound.h"

namespace rankbound {
namespace {

// The values that a lower end tests by the two-stage bound and, within those, by the joint bound.
// Each range is where that bound is the narrowest on normal scores, and may be empty. Any ranges
// would be valid, since they do not depend on the scores.
struct Zones {
  Zones(const ScoreSample& sample, Delta delta) {
    const double h = EffectiveRows(sample.positive_mass(), sample.negative_mass());
    const double s = std::max(0.5, std::log(delta.value()) / std::log(0.025));
    const double unit = s * std::pow(std::max(1.0, h / 150), 0.24) / h;
    two_stage = {9 * std::sqrt(s) * unit, 1 - 22 * unit};
    const double edge = 5000 * s * s * s * std::pow(std::max(1.0, h / 50'000), 0.3) / h;
    joint = {edge, 1 - edge};
  }

  Interval two_stage;
  Interval joint;
};

}  // namespace

bool TwoStageApplies(const ScoreSample& sample, Delta delta, Sides sides) {
  return Zones(sample, DeltaPerSide(delta, sides)).two_stage.width() > 0;
}

// The lower end is the least value that its own zone's bound does not rule out.
Interval TwoStageInterval(const ScoreSample& sample, const PairMoments& moments, Delta delta,
                          Sides sides) {
  if (!TwoStageApplies(sample, delta, sides)) return MatchingInterval(sample, delta, sides);
  const Zones zones(sample, DeltaPerSide(delta, sides));
  const auto staircase =
      NormalStaircase::Usual(moments.positives, moments.negatives, DeltaPerSide(delta, sides));
  const TableMoments outcomes = TableMomentsOf(sample, moments.auc);
  return FromLowerEnds(delta, sides, [&](bool mirrored, Delta each) {
    const auto by_matching = [&] {
      return MatchingBet(sample, moments, mirrored, each).LowerEnd(each);
    };
    // The quick form of the bet is never above the full one, and usually clears the first zone.
    if (!MatchingBet::SurelyRulesOut(zones.two_stage.lower, moments, mirrored, each)) {
      if (const double end = by_matching(); end < zones.two_stage.lower) return end;
    }
    const TableMoments table = mirrored ? outcomes.Mirrored() : outcomes;
    double end = std::max(zones.two_stage.lower, TwoStageLowerEnd(table, *staircase));
    if (zones.joint.width() > 0 && end >= zones.joint.lower) {
      const double by_joint = std::max(zones.joint.lower, JointLowerEnd(table, each));
      end = by_joint <= zones.joint.upper ? by_joint : std::max(end, zones.joint.upper);
    }
    return end <= zones.two_stage.upper ? end : std::max(zones.two_stage.upper, by_matching());
  });
}

}  // namespace rankbound
