#ifndef RANKBOUND_CORE_INTERVAL_GUARANTEED_H_
#define RANKBOUND_CORE_INTERVAL_GUARANTEED_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "core/base/delta.h"
#include "core/base/guarantee.h"
#include "core/metric/auc.h"
#include "core/sample/score_sample.h"

namespace rankbound {

inline constexpr std::string_view kTwoStageMethod = "two-stage/1";
inline constexpr std::string_view kMatchingMethod = "matching-bet/1";
inline constexpr std::string_view kDominanceMethod = "dominance/1";
inline constexpr std::string_view kChernoffMethod = "chernoff/1";
inline constexpr std::string_view kAgarwalMethod = "agarwal/1";

// Never chosen: its proof counts seeded draws as random. Earlier certificates are verified by it.
inline constexpr std::string_view kBlockMethod = "block-bet/1";
inline constexpr char kIncludesDraws[] = "The confidence includes the method's seeded draws.";

// The recommended finite-sample interval for the AUC of a scorer that never saw these rows,
// hold-out certificates included. The method depends on the class counts and delta alone.
Bound GuaranteedInterval(const ScoreSample& sample, Delta delta, Sides sides);
// The same, for a caller that has PairMomentsOf(sample).
Bound GuaranteedInterval(const ScoreSample& sample, const PairMoments& moments, Delta delta,
                         Sides sides);

// The interval of the method with that id, which is how a stored bound is recomputed: an id's
// numbers never change. Refuses an id that this version does not know.
absl::StatusOr<Bound> IntervalByMethod(std::string_view method, const ScoreSample& sample,
                                       Delta delta, Sides sides);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_INTERVAL_GUARANTEED_H_
