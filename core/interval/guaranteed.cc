#include "core/interval/guaranteed.h"

#include "core/base/status.h"
#include "core/interval/baselines.h"
#include "core/interval/dominance.h"
#include "core/interval/matching.h"

namespace rankbound {
namespace {

struct AucMethod {
  std::string_view id;
  Interval (*interval)(const ScoreSample&, Delta, Sides);
};

template <Interval (*kFromMoments)(const PairMoments&, Delta, Sides)>
Interval ThroughMoments(const ScoreSample& sample, Delta delta, Sides sides) {
  return kFromMoments(PairMomentsOf(sample), delta, sides);
}

constexpr AucMethod kMatching{kMatchingMethod, MatchingInterval};
constexpr AucMethod kDominance{kDominanceMethod, DominanceInterval};
constexpr AucMethod kAucMethods[] = {kMatching,
                                     kDominance,
                                     {kChernoffMethod, ThroughMoments<ChernoffInterval>},
                                     {kAgarwalMethod, ThroughMoments<AgarwalInterval>}};

Bound BoundBy(const AucMethod& method, const ScoreSample& sample, Delta delta, Sides sides) {
  return {.interval = method.interval(sample, delta, sides),
          .guarantee = {.method = std::string(method.id),
                        .confidence = delta.confidence(),
                        .sides = sides,
                        .kind = GuaranteeKind::kFiniteSample,
                        .assumptions = {kIndependentRows, kScorerFixedBeforehand}}};
}

}  // namespace

Bound GuaranteedInterval(const ScoreSample& sample, Delta delta, Sides sides) {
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
