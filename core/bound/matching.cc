#include "core/bound/matching.h"

#include <algorithm>
#include <cmath>

#include "core/base/delta.h"
#include "core/base/search.h"

namespace rankbound {

double GuessedSpread(double theta) { return std::pow(4 * theta * (1 - theta), 1.25) / 12; }

MatchingBet::MatchingBet(const PairMoments& moments, bool mirrored, Delta delta)
    : mean_(mirrored ? 1 - moments.auc : moments.auc),
      pairs_(std::min(moments.positives, moments.negatives)),
      goal_(-std::log(delta.value())),
      inverse_counts_(1 / moments.positives + 1 / moments.negatives),
      rough_(moments, mirrored) {}

MatchingBet::MatchingBet(const ScoreSample& sample, const PairMoments& moments, bool mirrored,
                         Delta delta)
    : MatchingBet(moments, mirrored, delta) {
  constexpr int64_t kMostRowsForExactProduct = 10'000;
  if (sample.rarer_count() > kMostRowsForExactProduct) return;
  if (const double near = LowerEnd(delta); near > 0) {
    exact_ = std::make_shared<ExactProduct>(sample, mirrored, Odds(near));
  }
}

bool MatchingBet::SurelyRulesOut(double theta, const PairMoments& moments, bool mirrored,
                                 Delta delta) {
  const MatchingBet bet(moments, mirrored, delta);
  return bet.LogWealth(theta) >= bet.goal_;
}

// theta l, with l = sqrt(2 ln(1/delta) / v) / k and v the guessed variance of the AUC.
double MatchingBet::IdealStake(double theta) const {
  return theta * std::sqrt(2 * goal_ / (GuessedSpread(theta) * inverse_counts_)) / pairs_;
}

// A lost pair costs the share lambda theta = (1 + (theta l)^-4)^(-1/4) of the wealth: the ideal
// one, bent to stay below 1. Then a = lambda / (1 - lambda theta).
double MatchingBet::Odds(double theta) const {
  const double log_stake = -std::log1p(std::pow(IdealStake(theta), -4)) / 4;
  return 1 / (theta * std::expm1(-log_stake));
}

// ln E(theta) = ln P(a) - k ln(1 + a theta).
double MatchingBet::LogWealth(double theta) const {
  const double a = Odds(theta);
  const double log_product = exact_ ? std::max(rough_.Log(a), exact_->Log(a)) : rough_.Log(a);
  const double log_wealth = log_product - pairs_ * std::log1p(a * theta);
  return std::isfinite(log_wealth) ? log_wealth : -INFINITY;
}

double MatchingBet::LowerEnd(Delta level) const {
  const double goal = -std::log(level.value());
  return LastRuledOutSmoothly(
      0, mean_, [&](double theta) { return LogWealth(theta) - goal; }, /*halvings=*/44);
}

Interval MatchingInterval(const ScoreSample& sample, Delta delta, Sides sides) {
  const PairMoments moments = PairMomentsOf(sample);
  return FromLowerEnds(delta, sides, [&](bool mirrored, Delta each) {
    return MatchingBet(sample, moments, mirrored, each).LowerEnd(each);
  });
}

}  // namespace rankbound
