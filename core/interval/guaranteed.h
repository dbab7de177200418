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

// Finite-sample interval for the AUC of the scores before binning. `bins` has each row's bin for
// its score, and the edges were fixed without these rows. Pairs within a bin count as lost for the
// lower end and as won for the upper. Derived in docs/intervals.md.
Bound BinnedInterval(const ScoreSample& bins, Delta delta, Sides sides);

// Earlier finite-sample intervals for the AUC, kept for comparison. They assume what
// DominanceInterval does.

// Every AUC within relative entropy ln(1 / delta) / k of the sample's, k the rarer class's count.
Interval ChernoffInterval(const PairMoments& moments, Delta delta, Sides sides);

// Agarwal and others (2005), from McDiarmid's inequality.
Interval AgarwalInterval(const PairMoments& moments, Delta delta, Sides sides);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_INTERVAL_GUARANTEED_H_
