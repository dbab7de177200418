#ifndef RANKBOUND_CORE_INTERVAL_PAIRED_BET_H_
#define RANKBOUND_CORE_INTERVAL_PAIRED_BET_H_

#include <array>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/delta.h"
#include "core/base/guarantee.h"
#include "core/base/work.h"
#include "core/sample/row_design.h"

namespace rankbound {

// Finite-sample bounds on AUC(A) - AUC(B), for two scorers that never saw these rows.
//
// They hold with probability 1 - delta for any joint distribution of the scores, if rows are
// independent. Derived in docs/intervals.md. The draws are seeded and start from a canonical order,
// so neither the order of the rows nor the thread count matters.
class PairedBet {
 public:
  // Sizes the bets for ends that each spend about `delta_per_side`. The input must already have
  // been accepted by ScoreSample. Counts are written out row by row; weights and subjects are not
  // allowed.
  static absl::StatusOr<PairedBet> Place(std::span<const double> scores_a,
                                         std::span<const double> scores_b, const RowDesign& design,
                                         Delta delta_per_side, Work& work);

  // An interval within [-1, 1]. Valid for any `delta`.
  Bound Difference(Delta delta, Sides sides) const;

 private:
  struct Bet {
    double size = 0;
    double share = 0;
    std::array<double, 2> log_product{};  // On A, and on B.
  };

  PairedBet(std::vector<Bet> bets, double pairs) : bets_(std::move(bets)), pairs_(pairs) {}

  static std::vector<Bet> Sized(double rows, double columns, Delta delta);

  std::vector<Bet> bets_;
  double pairs_;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_INTERVAL_PAIRED_BET_H_
