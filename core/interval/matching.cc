#include "core/interval/matching.h"

#include <algorithm>
#include <cmath>

#include "core/base/bisect.h"
#include "core/interval/ends.h"
#include "core/interval/matching_product.h"
#include "core/metric/auc.h"

namespace rankbound {
namespace {

constexpr int64_t kMostRowsForExactProduct = 10'000;

// The bet against each AUC. It depends on the class counts and delta, and never on the scores.
class MatchingBet {
 public:
  MatchingBet(const PairMoments& moments, Delta delta)
      : pairs_(std::min(moments.positives, moments.negatives)),
        goal_(-std::log(delta.value())),
        inverse_counts_(1 / moments.positives + 1 / moments.negatives) {}

  // The `a` of a pair's factor (1 + a * outcome) / (1 + a * theta).
  double Odds(double theta) const {
    // Close to the variance of a placement when scores are normal. Any guess would be valid.
    const double spread = std::pow(4 * theta * (1 - theta), 1.25) / 12;
    const double ideal_stake = theta * std::sqrt(2 * goal_ / (spread * inverse_counts_)) / pairs_;
    // The share of the wealth that a lost pair costs: the ideal one, bent to stay below 1.
    const double log_stake = -std::log1p(std::pow(ideal_stake, -4)) / 4;
    return 1 / (theta * std::expm1(-log_stake));
  }

  // The largest theta in [from, to] that the wealth is seen to rule out, or `from`.
  template <typename Product>
  double LowerEnd(const Product& product, double from, double to) const {
    return LastRuledOut(
        from, to,
        [&](double theta) {
          const double a = Odds(theta);
          const double log_wealth = product.Log(a) - pairs_ * std::log1p(a * theta);
          return std::isfinite(log_wealth) && log_wealth >= goal_;
        },
        /*halvings=*/44);
  }

 private:
  double pairs_;
  double goal_;
  double inverse_counts_;
};

}  // namespace

Interval MatchingInterval(const ScoreSample& sample, Delta delta, Sides sides) {
  const PairMoments moments = PairMomentsOf(sample);
  return FromLowerEnds(delta, sides, [&](bool mirrored, Delta each) {
    const double mean = mirrored ? 1 - moments.auc : moments.auc;
    if (mean <= 0) return 0.0;
    const MatchingBet bet(moments, each);
    const double rough = bet.LowerEnd(TwoMomentProduct(moments, mirrored), 0, mean);
    if (sample.rarer_count() > kMostRowsForExactProduct || rough <= 0) return rough;
    return bet.LowerEnd(ExactProduct(sample, mirrored, bet.Odds(rough)), rough, mean);
  });
}

}  // namespace rankbound
