#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "core/base/logarithms.h"
#include "core/base/parallel.h"
#include "core/base/search.h"
#include "core/bound/fixed_stakes.h"
#include "core/bound/pair_bet.h"
#include "core/bound/pair_minimum.h"

namespace rankbound {
namespace {

// The mean of the folds depends on the earlier folds' rows, so no bet may be fitted to the value
// under test. The wealth is shared among guesses at it instead.
struct Guess {
  double outcome;
  double share;
};

constexpr std::array<Guess, 9> kAucGuesses = {{{0.15, 0.005},
                                               {0.35, 0.015},
                                               {0.55, 0.1},
                                               {0.68, 0.2},
                                               {0.78, 0.24},
                                               {0.86, 0.18},
                                               {0.92, 0.13},
                                               {0.965, 0.08},
                                               {0.99, 0.05}}};
constexpr std::array<Guess, 5> kDifferenceGuesses = {
    {{0.35, 0.02}, {0.45, 0.08}, {0.5, 0.8}, {0.55, 0.08}, {0.65, 0.02}}};

// From this many units on the forecast is close, and only the bets that it favours are worked out.
constexpr Eigen::Index kUnitsForFewBets = 20'000;
constexpr size_t kFewBets = 5;

struct ForwardBet {
  double LogWealth(double value) const { return log_wealth - stake * value; }

  double centre;
  double stake;
  double log_wealth;  // Against a mean of 0.
};

double EndOfBets(std::span<const ForwardBet> bets, Delta delta) {
  std::vector<double> logs(bets.size());
  const auto ruled_out = [&](double value) {
    std::ranges::transform(bets, logs.begin(), [value](auto& bet) { return bet.LogWealth(value); });
    return LogSumExp(logs) >= -std::log(delta.value());
  };
  return LastRuledOut(0, 1, ruled_out, 40);
}

// One fold's part in every bet. A bet puts the share `weight` of its stake on the fold.
class FoldBets {
 public:
  FoldBets(const FixedPairs& terms, bool mirrored, double weight)
      : weight_(weight),
        sizes_(terms.sizes()),
        own_(terms.Own(terms.MeanForm(mirrored)).max(0)),
        start_(terms, terms.MeanForm(mirrored), UnitValues::Ones(terms.unit_count())) {
    const UnitValues outcomes = start_.loads() + own_;
    mean_ = start_.loads().sum() / 2 + own_.sum();
    squares_ = {outcomes.square().sum(), -2 * (outcomes * sizes_.reach).sum(),
                sizes_.reach.square().sum()};
  }

  const FixedPairs::Sizes& sizes() const { return sizes_; }

  // LogWealth to second order in the stake. It is no bound.
  double Forecast(const ForwardBet& bet) const {
    const double stake = weight_ * bet.stake;
    return stake * mean_ -
           stake * stake / 2 *
               (squares_[0] + bet.centre * (squares_[1] + bet.centre * squares_[2]));
  }

  // Against a mean of 0.
  double LogWealth(const ForwardBet& bet, Work& work) const {
    const double stake = weight_ * bet.stake;
    const UnitValues slacks = Slacks(stake, bet.centre, sizes_.reach);
    const UnitValues singles = slacks + stake * own_;
    PairMinimum minimum = start_;
    double floor = minimum.Floor(stake, singles);
    for (int step = 0; step < kMostPairSteps && work.Check().ok(); ++step) {
      if (minimum.Ceiling(stake, singles) - floor < weight_ * kPairMinimumTolerance) break;
      minimum.Step(stake, singles);
      floor = minimum.Floor(stake, singles);
    }
    return floor - slacks.sum();
  }

 private:
  double weight_;
  FixedPairs::Sizes sizes_;
  UnitValues own_;
  PairMinimum start_;
  double mean_;
  std::array<double, 3> squares_;  // Of a polynomial in the centre, from the constant term up.
};

FixedStakes StakesOfAll(std::span<const FoldBets> folds, Eigen::Index units, Delta delta) {
  UnitValues reach(units);
  UnitValues spread(units);
  const auto count = static_cast<double>(folds.size());
  Eigen::Index first = 0;
  for (const FoldBets& fold : folds) {
    const Eigen::Index size = fold.sizes().reach.size();
    reach.segment(first, size) = fold.sizes().reach / count;
    spread.segment(first, size) = SpreadOf(fold.sizes()) / count;
    first += size;
  }
  return {reach, spread, delta};
}

// Leaving a bet out only lowers the wealth, so the rows may pick.
void KeepFavoured(std::span<const FoldBets> folds, Delta delta, std::vector<ForwardBet>& bets) {
  std::vector<ForwardBet> forecasts = bets;
  for (ForwardBet& bet : forecasts) {
    for (const FoldBets& fold : folds) bet.log_wealth += fold.Forecast(bet);
  }
  const double end = EndOfBets(forecasts, delta);
  std::vector<double> wealths;
  for (const ForwardBet& bet : forecasts) wealths.push_back(bet.LogWealth(end));
  std::ranges::sort(wealths, std::greater<>());
  std::vector<ForwardBet> kept;
  for (size_t index = 0; index < bets.size(); ++index) {
    if (forecasts[index].LogWealth(end) >= wealths[kFewBets - 1]) kept.push_back(bets[index]);
  }
  bets = std::move(kept);
}

}  // namespace

double ForwardLowerEnd(std::span<const FixedPairs* const> folds, bool mirrored, Delta delta,
                       Work& work) {
  std::vector<FoldBets> parts;
  Eigen::Index units = 0;
  for (const FixedPairs* fold : folds) {
    parts.emplace_back(*fold, mirrored, 1 / static_cast<double>(folds.size()));
    units += fold->unit_count();
  }
  const bool is_difference = folds.front()->is_difference();
  const FixedStakes stakes = StakesOfAll(parts, units, delta);
  std::vector<ForwardBet> bets;
  for (const Guess& guess :
       is_difference ? std::span<const Guess>(kDifferenceGuesses) : kAucGuesses) {
    const double centre = mirrored ? 1 - guess.outcome : guess.outcome;
    for (const Rung& rung : LadderFor(is_difference)) {
      bets.push_back(
          {centre, stakes.Stake(rung.multiple, centre), std::log(guess.share * rung.share)});
    }
  }
  if (units >= kUnitsForFewBets) KeepFavoured(parts, delta, bets);
  ParallelFor(bets.size(), [&](size_t index) {
    for (const FoldBets& part : parts) bets[index].log_wealth += part.LogWealth(bets[index], work);
  });
  return EndOfBets(bets, delta);
}

}  // namespace rankbound
