#ifndef RANKBOUND_CORE_INTERVAL_GUARANTEED_H_
#define RANKBOUND_CORE_INTERVAL_GUARANTEED_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "core/base/delta.h"
#include "core/base/guarantee.h"
#include "core/sample/score_sample.h"

namespace rankbound {

inline constexpr std::string_view kBlockMethod = "block-bet/1";
inline constexpr std::string_view kMatchingMethod = "matching-bet/1";
inline constexpr std::string_view kDominanceMethod = "dominance/1";
inline constexpr std::string_view kChernoffMethod = "chernoff/1";
inline constexpr std::string_view kAgarwalMethod = "agarwal/1";

// Sentences for Guarantee::assumptions.
inline constexpr char kIndependentRows[] =
    "Rows are independent, and each class's rows come from the population the bound is about.";
inline constexpr char kScorerFixedBeforehand[] =
    "The scorer was not trained, tuned or chosen on these rows.";
inline constexpr char kIncludesDraws[] = "The confidence includes the method's seeded draws.";

// The recommended finite-sample interval for the AUC of a scorer that never saw these rows,
// hold-out certificates included. The method depends on the class counts and delta alone.
Bound GuaranteedInterval(const ScoreSample& sample, Delta delta, Sides sides);

// The interval of the method with that id, which is how a stored bound is recomputed: an id's
// numbers never change. Refuses an id that this version does not know.
absl::StatusOr<Bound> IntervalByMethod(std::string_view method, const ScoreSample& sample,
                                       Delta delta, Sides sides);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_INTERVAL_GUARANTEED_H_
