#ifndef RANKBOUND_CORE_BOUND_MATCHING_H_
#define RANKBOUND_CORE_BOUND_MATCHING_H_

#include <memory>
#include <optional>

#include "core/base/delta.h"
#include "core/bound/matching_product.h"
#include "core/metric/auc.h"
#include "core/sample/score_sample.h"

namespace rankbound {

// Finite-sample interval for the AUC of a scorer that never saw these rows. It bets on disjoint
// (positive, negative) pairs and averages the wealth over every way to form them, so it gains from
// low variance and from the surplus of the larger class.
//
// Holds with probability 1 - delta for any score distribution, ties included, if rows are
// independent. Derived in docs/intervals.md. Draws nothing at random. O(k^1.5) up to k = 10,000
// rows of the rarer class, and one pass over the groups beyond.
Interval MatchingInterval(const ScoreSample& sample, Delta delta, Sides sides);

// The bet behind one end of that interval: against each AUC, or one minus it when `mirrored`. Its
// size depends on the class counts and delta, and never on the scores.
class MatchingBet {
 public:
  MatchingBet(const ScoreSample& sample, const PairMoments& moments, bool mirrored, Delta delta);

  // Whether two moments alone show that the bet rules out theta, and so every smaller value. It
  // takes constant time.
  static bool SurelyRulesOut(double theta, const PairMoments& moments, bool mirrored, Delta delta);

  // A lower bound on the logarithm of a wealth that falls with theta and has mean 1 at the truth.
  double LogWealth(double theta) const;
  // Up to here the wealth is at least 1 / `level`.
  double LowerEnd(Delta level) const;
  // The share of its wealth that the ideal bet would put on one pair. It rises with theta.
  double IdealStake(double theta) const;

 private:
  MatchingBet(const PairMoments& moments, bool mirrored, Delta delta);

  // The `a` of a pair's factor (1 + a * outcome) / (1 + a * theta).
  double Odds(double theta) const;

  double mean_;
  double pairs_;
  double goal_;
  double inverse_counts_;
  TwoMomentProduct rough_;
  std::shared_ptr<const ExactProduct> exact_;  // Null where it would take too long.
};

// (4 theta (1 - theta))^(5/4) / 12, which is close to the variance of a placement when scores are
// normal. Bets may be sized by any guess.
double GuessedSpread(double theta);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_BOUND_MATCHING_H_
