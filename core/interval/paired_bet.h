#ifndef RANKBOUND_CORE_INTERVAL_PAIRED_BET_H_
#define RANKBOUND_CORE_INTERVAL_PAIRED_BET_H_

#include <array>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/delta.h"
#include "core/base/guarantee.h"
#include "core/base/work.h"
#include "core/sample/row_design.h"

namespace rankbound {

inline constexpr std::string_view kPairedScaledMethod = "paired-scaled-bet/1";
inline constexpr std::string_view kPairedTwoStageMethod = "paired-two-stage/1";

// Finite-sample bounds on AUC(A) - AUC(B), for two scorers that never saw these rows. The class
// counts and delta choose the method: the scaled bet, or the two-stage bound on a large sample.
//
// They hold with probability 1 - delta for any joint distribution of the scores, if rows are
// independent. Derived in docs/intervals.md. Draws nothing at random.
class PairedBet {
 public:
  // One scorer's scores, with their AUC and their PlacementGaps.
  struct Scorer {
    std::span<const double> scores;
    double auc = 0;
    std::span<const double> gaps;
  };

  // Prepares for ends that each spend about `delta_per_side`. The input must already have been
  // accepted by ScoreSample. Counts are allowed; weights and subjects are not.
  static absl::StatusOr<PairedBet> Place(std::span<const double> scores_a,
                                         std::span<const double> scores_b, const RowDesign& design,
                                         Delta delta_per_side, Work& work);
  static absl::StatusOr<PairedBet> Place(const Scorer& a, const Scorer& b, const RowDesign& design,
                                         Delta delta_per_side, Work& work);

  // An interval within [-1, 1]. Valid for any `delta`.
  Bound Difference(Delta delta, Sides sides) const;

 private:
  struct Evidence;

  explicit PairedBet(std::shared_ptr<const Evidence> evidence) : evidence_(std::move(evidence)) {}

  std::shared_ptr<const Evidence> evidence_;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_INTERVAL_PAIRED_BET_H_
