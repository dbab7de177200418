#include "core/interval/guaranteed.h"

#include "core/base/status.h"
#include "core/interval/baselines.h"
#include "core/interval/block_bet.h"
#include "core/interval/dominance.h"
#include "core/interval/matching.h"

namespace rankbound {
namespace {

struct AucMethod {
  std::string_view id;
  Interval (*interval)(const ScoreSample&, Delta, Sides);
  bool draws = false;
};

template <Interval (*kFromMoments)(const PairMoments&, Delta, Sides)>
Interval ThroughMoments(const ScoreSample& sample, Delta delta, Sides sides) {
  return kFromMoments(PairMomentsOf(sample), delta, sides);
}

constexpr AucMethod kBlocks{kBlockMethod, BlockBetInterval, /*draws=*/true};
constexpr AucMethod kMatching{kMatchingMethod, MatchingInterval};
constexpr AucMethod kDominance{kDominanceMethod, DominanceInterval};
constexpr AucMethod kAucMethods[] = {kBlocks,
                                     kMatching,
                                     kDominance,
                                     {kChernoffMethod, ThroughMoments<ChernoffInterval>},
                                     {kAgarwalMethod, ThroughMoments<AgarwalInterval>}};

Bound BoundBy(const AucMethod& method, const ScoreSample& sample, Delta delta, Sides sides) {
  Bound bound{.interval = method.interval(sample, delta, sides),
              .guarantee = {.method = std::string(method.id),
                            .confidence = delta.confidence(),
                            .sides = sides,
                            .kind = GuaranteeKind::kFiniteSample,
                            .assumptions = {kIndependentRows, kScorerFixedBeforehand}}};
  if (method.draws) bound.guarantee.assumptions.emplace_back(kIncludesDraws);
  return bound;
}

}  // namespace

Bound GuaranteedInterval(const ScoreSample& sample, Delta delta, Sides sides) {
  if (BlockBetApplies(sample, delta, sides)) return BoundBy(kBlocks, sample, delta, sides);
  // With fewer pairs there is no variance to gain from, and dominance is the narrower.
  constexpr int64_t kFewestPairsForBetting = 10;
  return BoundBy(sample.rarer_count() < kFewestPairsForBetting ? kDominance : kMatching, sample,
                 delta, sides);
}

absl::StatusOr<Bound> IntervalByMethod(std::string_view method, const ScoreSample& sample,
                                       Delta delta, Sides sides) {
  for (const AucMethod& known : kAucMethods) {
    if (known.id == method) return BoundBy(known, sample, delta, sides);
  }
  return InvalidArgument("the method {} is unknown to this version of rankbound; upgrade it",
                         Quoted(method));
}

}  // namespace rankbound
