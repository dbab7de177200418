#ifndef RANKBOUND_CORE_BOUND_LEAD_BET_H_
#define RANKBOUND_CORE_BOUND_LEAD_BET_H_

#include <array>
#include <vector>

#include "absl/status/statusor.h"
#include "core/interval/paired_bet.h"

namespace rankbound {

// The scaled bet on a pair's lead h, its outcome under scorer A less its outcome under B. With P(a)
// the mean over all matchings of the product of 1 + a h, the wealth against a difference d is
//
//   E(d) = sum over a few sizes a of  share(a) P(a) / (1 + a d)^k.
//
// It falls with d, and has a mean of at most 1 at the true difference. Derived in
// docs/intervals.md.
class LeadBet {
 public:
  // Rounding errors grow with the rows that counts stand for.
  static constexpr double kMostRows = 1e9;

  static absl::StatusOr<LeadBet> Place(const PairedBet::Scorer& a, const PairedBet::Scorer& b,
                                       const RowDesign& design, Delta delta, Work& work);

  // For A less B, or for B less A when `mirrored`.
  double LowerEnd(bool mirrored, Delta delta) const;

 private:
  struct Bet {
    double size = 0;
    double share = 0;
    std::array<double, 2> log_product{};  // On A, and on B.
  };

  LeadBet(double rarer, double others, Delta delta);

  std::vector<Bet> bets_;
  double pairs_;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_BOUND_LEAD_BET_H_
