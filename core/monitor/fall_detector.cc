#include "core/monitor/fall_detector.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace rankbound {
namespace {

// The bets' shares of the money, and how often each halves the boldest stake. The large stakes
// catch a collapse fast, and the small ones a slow slide.
constexpr std::array<double, FallEvidence::kStakes> kFallShares = {0.25, 0.4, 0.2, 0.1, 0.05};
constexpr std::array<int, FallEvidence::kStakes> kFallHalvings = {0, 1, 2, 3, 5};

// Early alarms may use this part of the budget, for each part that the detector uses.
constexpr double kEarlyShare = 0.05;

// The first stake with a (1 - f) <= 3: a pair that is won then costs at most 3/4 of the money.
int BoldestStake(double floor) {
  int j = 0;
  while (WindowBets::AucStake(j) * (1 - floor) > 3) ++j;
  return j;
}

// Lowering a factor is always sound, and this keeps all products finite.
double CappedExp(double exponent) { return std::exp(std::min(exponent, 200.0)); }

double FallThreshold(double budget) { return budget * (1 + kEarlyShare); }

// The money that a window brings. With the cap, no window fires by its size alone.
double FreshMoney(double pairs, double budget) { return std::min(pairs, budget / 20); }

double MeanOverStakes(const std::array<double, FallEvidence::kStakes>& values) {
  return std::inner_product(values.begin(), values.end(), kFallShares.begin(), 0.0);
}

}  // namespace

// E = P(a) / (1 + a (1 - f))^k, with P the matching product of the losses.
FallEvidence FallEvidence::Of(const WindowBets& window, double floor) {
  FallEvidence evidence = {.pairs = window.pairs};
  for (int bet = 0; bet < kStakes; ++bet) {
    const int j = BoldestStake(floor) + kFallHalvings[bet];
    const double cost = std::log1p(WindowBets::AucStake(j) * (1 - floor));
    evidence.factors[bet] = CappedExp(window.on_low[j] - window.pairs * cost);
  }
  return evidence;
}

// The larger of two bounds on ln E, with K the most pairs that the window can come to have:
//   the least ln P(a) - K ln(1 + a (1 - f));
//   the less of k g and K g, with g = (1 - highest AUC) ln(1 + a) - ln(1 + a (1 - f)).
FallEvidence FallEvidence::AtLeast(const UnfinishedWindow& window, double floor) {
  const double pairs = std::min(window.positives, window.negatives);
  const double most_pairs =
      std::min(pairs + window.waiting,
               std::floor((window.positives + window.negatives + window.waiting) / 2));
  FallEvidence evidence = {.pairs = pairs};
  for (int bet = 0; bet < kStakes; ++bet) {
    const int j = BoldestStake(floor) + kFallHalvings[bet];
    const double a = WindowBets::AucStake(j);
    const double cost = std::log1p(a * (1 - floor));
    const double gain = (1 - window.highest_auc) * std::log1p(a) - cost;
    evidence.factors[bet] = CappedExp(std::max(window.least_on_low[j] - most_pairs * cost,
                                               std::min(pairs * gain, most_pairs * gain)));
  }
  return evidence;
}

// Look j has the share 1 / (j (j + 1)) of the early alarms' part of the budget.
bool FallEvidence::FiresEarly(int64_t look, double budget) const {
  const auto j = static_cast<double>(look);
  return FreshMoney(pairs, budget) * MeanOverStakes(factors) >=
         FallThreshold(budget) / kEarlyShare * j * (j + 1);
}

// R <- (R + k) E for each stake.
bool FallDetector::Add(const FallEvidence& window, double budget) {
  for (int j = 0; j < FallEvidence::kStakes; ++j) {
    sums[j] = (sums[j] + FreshMoney(window.pairs, budget)) * window.factors[j];
  }
  return MeanOverStakes(sums) >= FallThreshold(budget);
}

}  // namespace rankbound
