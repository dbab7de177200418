#include "core/earlier/block_bet.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/parallel.h"
#include "core/bound/matching.h"

namespace rankbound {
namespace {

// Of the wealth. The matching bet falls with theta, so it clears all distant values at once.
constexpr double kMatchingShare = 0.05;
// Pairs do better where the ideal bet would lose or win more than these shares on one block.
constexpr double kLargestBlockLoss = 1.15;
constexpr double kLargestBlockWin = 3;

// The aimed wealth need not fall with theta. So the values of a fixed grid are tried from below,
// and the first that stands ends the search.
double BlockBetLowerEnd(const ScoreSample& sample, const PairMoments& moments,
                        const Cuttings& cuttings, bool mirrored, Delta delta) {
  const MatchingBet matching(sample, moments, mirrored, delta);
  const double mean = mirrored ? 1 - moments.auc : moments.auc;
  // Even in the angle whose squared sine is theta, at about 1.5% of the distance to the end.
  const double step = 0.0075 * std::sqrt(1 / moments.positives + 1 / moments.negatives);
  const auto grid = [step](int index) { return std::pow(std::sin(step * index), 2); };
  int index =
      static_cast<int>(std::asin(std::sqrt(matching.LowerEnd(delta.Share(kMatchingShare)))) / step);
  const auto stake = [&](double theta) {
    return matching.IdealStake(theta) * cuttings.rarer_per_block();
  };
  const double by_pairs = matching.LowerEnd(delta);
  for (; stake(grid(index + 1)) <= kLargestBlockLoss; ++index) {
    const double theta = grid(index + 1);
    if (stake(1 - theta) > kLargestBlockWin) {
      if (by_pairs < theta) return by_pairs;
      continue;
    }
    const double wealth = kMatchingShare * std::exp(matching.LogWealth(theta)) +
                          (1 - kMatchingShare) * AimedWealth(cuttings, mirrored, theta, delta);
    if (theta >= mean || !(wealth * delta.value() >= 1)) return grid(index);
  }
  return std::max(grid(index), by_pairs);
}

}  // namespace

double AimedWealth(const Cuttings& cuttings, bool mirrored, double theta, Delta delta) {
  // A cutting aims so high that this share of them, reaching their aim, rules theta out.
  constexpr double kWinnersNeeded = 0.35;
  constexpr float kPriorBlocks = 10;
  const double start = kWinnersNeeded * delta.value();
  const double rarer = cuttings.rarer_per_block();
  const double others = cuttings.others_per_block();
  const double guessed_variance =
      (theta * (1 - theta) + (rarer + others - 2) * GuessedSpread(theta)) / (rarer * others);
  const auto centre = static_cast<float>(mirrored ? 1 - theta : theta);
  const float sign = mirrored ? -1 : 1;
  const auto largest_bet = static_cast<float>(0.99 / theta);

  Cuttings::Lanes progress;  // Wealth, as a share of the aim.
  Cuttings::Lanes squares;
  progress.fill(static_cast<float>(start));
  squares.fill(static_cast<float>(kPriorBlocks * guessed_variance));
  float seen = kPriorBlocks;
  auto left = static_cast<float>(cuttings.blocks().size());
  for (const Cuttings::Lanes& block : cuttings.blocks()) {
    const float to_come = left-- / seen++;
    for (int lane = 0; lane < Cuttings::kCount; ++lane) {
      const float share = progress[lane];
      const float missing = (1 - share + std::abs(1 - share)) / 2;
      // density(quantile(share)) / share for the normal distribution, nearly, over the deviation of
      // the blocks to come. The tiny term keeps a finished cutting from dividing zero by zero.
      const float bet =
          1.55F * missing /
          std::sqrt(std::sqrt(std::sqrt(share * missing + 1e-12F)) * squares[lane] * to_come);
      const float gain = sign * (block[lane] - centre);
      progress[lane] = share * (1 + (bet < largest_bet ? bet : largest_bet) * gain);
      squares[lane] += gain * gain;
    }
  }
  return std::accumulate(progress.begin(), progress.end(), 0.0) / Cuttings::kCount / start;
}

bool BlockBetApplies(const ScoreSample& sample, Delta delta, Sides sides) {
  const int64_t rarer = sample.rarer_count();
  const int64_t others = std::max(sample.positive_count(), sample.negative_count());
  const bool has_enough_blocks = rarer >= 1000 || (rarer >= 200 && others >= 5 * rarer);
  return has_enough_blocks && rarer <= 30'000 && others <= 1'000'000 &&
         DeltaPerSide(delta, sides).value() >= 2e-4;
}

Interval BlockBetInterval(const ScoreSample& sample, Delta delta, Sides sides) {
  if (!BlockBetApplies(sample, delta, sides)) return MatchingInterval(sample, delta, sides);
  const PairMoments moments = PairMomentsOf(sample);
  const Cuttings cuttings(sample, /*seed=*/3);
  double ends[2] = {0, 0};
  ParallelFor(2, [&](size_t mirrored) {
    if (sides == (mirrored ? Sides::kLower : Sides::kUpper)) return;
    ends[mirrored] =
        BlockBetLowerEnd(sample, moments, cuttings, mirrored, DeltaPerSide(delta, sides));
  });
  return {ends[0], 1 - ends[1]};
}

}  // namespace rankbound
