#include "core/interval/guaranteed.h"

#include <algorithm>

#include "core/base/status.h"
#include "core/interval/baselines.h"
#include "core/interval/dominance.h"

namespace rankbound {
namespace {

struct AucMethod {
  std::string_view id;
  Interval (*interval)(const PairMoments&, Delta, Sides);
};

Interval DominanceOfMoments(const PairMoments& moments, Delta delta, Sides sides) {
  const auto terms = static_cast<int64_t>(std::min(moments.positives, moments.negatives));
  return DominanceInterval(moments.auc, terms, delta, sides);
}

constexpr AucMethod kDominance{kDominanceMethod, DominanceOfMoments};
constexpr AucMethod kAucMethods[] = {
    kDominance, {kChernoffMethod, ChernoffInterval}, {kAgarwalMethod, AgarwalInterval}};

Bound BoundBy(const AucMethod& method, const PairMoments& moments, Delta delta, Sides sides) {
  return {.interval = method.interval(moments, delta, sides),
          .guarantee = {.method = std::string(method.id),
                        .confidence = delta.confidence(),
                        .sides = sides,
                        .kind = GuaranteeKind::kFiniteSample,
                        .assumptions = {kIndependentRows, kScorerFixedBeforehand}}};
}

}  // namespace

Bound GuaranteedInterval(const ScoreSample& sample, Delta delta, Sides sides) {
  return GuaranteedInterval(PairMomentsOf(sample), delta, sides);
}

Bound GuaranteedInterval(const PairMoments& moments, Delta delta, Sides sides) {
  return BoundBy(kDominance, moments, delta, sides);
}

absl::StatusOr<Bound> IntervalByMethod(std::string_view method, const PairMoments& moments,
                                       Delta delta, Sides sides) {
  for (const AucMethod& known : kAucMethods) {
    if (known.id == method) return BoundBy(known, moments, delta, sides);
  }
  return InvalidArgument("the method {} is unknown to this version of rankbound; upgrade it",
                         Quoted(method));
}

}  // namespace rankbound
