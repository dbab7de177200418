#include "core/interval/guaranteed.h"

#include <algorithm>
#include <cmath>

#include "core/base/delta.h"
#include "core/base/logarithms.h"
#include "core/base/status.h"
#include "core/bound/dominance.h"
#include "core/bound/matching.h"
#include "core/earlier/block_bet.h"
#include "core/interval/two_stage.h"

namespace rankbound {

namespace {

struct AucMethod {
  std::string_view id;
  Interval (*interval)(const ScoreSample&, const PairMoments&, Delta, Sides);
};

template <Interval (*kInterval)(const PairMoments&, Delta, Sides)>
Interval ByMoments(const ScoreSample&, const PairMoments& moments, Delta delta, Sides sides) {
  return kInterval(moments, delta, sides);
}

template <Interval (*kInterval)(const ScoreSample&, Delta, Sides)>
Interval BySample(const ScoreSample& sample, const PairMoments&, Delta delta, Sides sides) {
  return kInterval(sample, delta, sides);
}

constexpr AucMethod kTwoStage{kTwoStageMethod, TwoStageInterval};
constexpr AucMethod kMatching{kMatchingMethod, BySample<MatchingInterval>};
constexpr AucMethod kDominance{kDominanceMethod, BySample<DominanceInterval>};
constexpr AucMethod kAucMethods[] = {kTwoStage,
                                     kMatching,
                                     kDominance,
                                     {kChernoffMethod, ByMoments<ChernoffInterval>},
                                     {kAgarwalMethod, ByMoments<AgarwalInterval>},
                                     {kBlockMethod, BySample<BlockBetInterval>}};

Bound BoundBy(const AucMethod& method, const ScoreSample& sample, const PairMoments& moments,
              Delta delta, Sides sides) {
  Bound bound{method.interval(sample, moments, delta, sides),
              FiniteSampleGuarantee(method.id, delta, sides,
                                    {assumption::kRows, assumption::kScorerFixed})};
  if (method.id == kBlockMethod) bound.guarantee.Assume({assumption::kSeededDraws});
  return bound;
}

}  // namespace

Bound GuaranteedInterval(const ScoreSample& sample, Delta delta, Sides sides) {
  return GuaranteedInterval(sample, PairMomentsOf(sample), delta, sides);
}

Bound GuaranteedInterval(const ScoreSample& sample, const PairMoments& moments, Delta delta,
                         Sides sides) {
  // With fewer pairs there is no variance to gain from, and dominance is the narrower.
  constexpr int64_t kFewestPairsForBetting = 10;
  const AucMethod& method = TwoStageApplies(sample, delta, sides)           ? kTwoStage
                            : sample.rarer_count() < kFewestPairsForBetting ? kDominance
                                                                            : kMatching;
  return BoundBy(method, sample, moments, delta, sides);
}

absl::StatusOr<Bound> IntervalByMethod(std::string_view method, const ScoreSample& sample,
                                       Delta delta, Sides sides) {
  for (const AucMethod& known : kAucMethods) {
    if (known.id == method) return BoundBy(known, sample, PairMomentsOf(sample), delta, sides);
  }
  return InvalidArgument("the method {} is unknown to this version of rankbound; upgrade it",
                         Quoted(method));
}

Bound BinnedInterval(const ScoreSample& bins, Delta delta, Sides sides) {
  const Delta each = DeltaPerSide(delta, sides);
  Bound bound = GuaranteedInterval(bins.WithTiesBroken(false), each, Sides::kLower);
  if (sides == Sides::kUpper) bound.interval.lower = 0;
  if (sides != Sides::kLower) {
    bound.interval.upper =
        GuaranteedInterval(bins.WithTiesBroken(true), each, Sides::kUpper).interval.upper;
  }
  bound.guarantee.method.insert(0, "binned-");
  bound.guarantee.confidence = delta.confidence();
  bound.guarantee.sides = sides;
  bound.guarantee.Assume({assumption::kBinsFixed});
  return bound;
}

// The least theta with k kl(U || theta) <= ln(1 / delta).
Interval ChernoffInterval(const PairMoments& moments, Delta delta, Sides sides) {
  return FromLowerEnds(delta, sides, [&](bool mirrored, Delta each) {
    return KlLowerInverse(mirrored ? 1 - moments.auc : moments.auc,
                          -std::log(each.value()) / std::min(moments.positives, moments.negatives));
  });
}

// U - sqrt((1/n + 1/m) ln(1 / delta) / 2).
Interval AgarwalInterval(const PairMoments& moments, Delta delta, Sides sides) {
  return FromLowerEnds(delta, sides, [&](bool mirrored, Delta each) {
    const double reach =
        std::sqrt(-std::log(each.value()) * (1 / moments.positives + 1 / moments.negatives) / 2);
    return std::max(0.0, (mirrored ? 1 - moments.auc : moments.auc) - reach);
  });
}

}  // namespace rankbound
