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

// The first stake with a (1 - f) <= 3: a pair that is won then costs at most 3/4 of the money.
int BoldestStake(double floor) {
  int j = 0;
  while (WindowBets::AucStake(j) * (1 - floor) > 3) ++j;
  return j;
}

// Lowering a factor is always sound, and this keeps all products finite.
double CappedExp(double exponent) { return std::exp(std::min(exponent, 200.0)); }

// The money that a window brings. With the cap, no window fires by its size alone.
double FreshMoney(double pairs, double budget) { return std::min(pairs, budget / 20); }

double MeanOverStakes(const std::array<double, FallEvidence::kStakes>& values) {
  return std::inner_product(values.begin(), values.end(), kFallShares.begin(), 0.0);
}

}  // namespace

UnfinishedWindow UnfinishedWindow::OfCounts(double positives, double negatives, double waiting) {
  const double pairs = std::min(positives, negatives);
  return {pairs, std::min(pairs + waiting, std::floor((positives + negatives + waiting) / 2))};
}

UnfinishedWindow& UnfinishedWindow::operator+=(const UnfinishedWindow& other) {
  if (other.most_pairs == 0) return *this;
  if (most_pairs == 0) return *this = other;
  least_pairs += other.least_pairs;
  most_pairs += other.most_pairs;
  auc = {std::min(auc.lower, other.auc.lower), std::max(auc.upper, other.auc.upper)};
  for (int j = 0; j < WindowBets::kStakes; ++j) least_on_low[j] += other.least_on_low[j];
  return *this;
}

// By Jensen's inequality, ln P is at least the pairs times the AUC times ln(1 + a).
WindowBets UnfinishedWindow::LeastBets(const WindowBets& seen) const {
  if (seen.pairs == 0) return {};
  WindowBets bets = {.pairs = most_pairs, .outcomes = most_pairs * seen.Mean()};
  for (int j = 0; j < WindowBets::kStakes; ++j) {
    const double if_all_won = least_pairs * std::log1p(WindowBets::AucStake(j));
    bets.on_high[j] = auc.lower * if_all_won;
    bets.on_low[j] = std::max(least_on_low[j], (1 - auc.upper) * if_all_won);
  }
  return bets;
}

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
  const double pairs = window.least_pairs;
  const double most_pairs = window.most_pairs;
  FallEvidence evidence = {.pairs = pairs};
  for (int bet = 0; bet < kStakes; ++bet) {
    const int j = BoldestStake(floor) + kFallHalvings[bet];
    const double a = WindowBets::AucStake(j);
    const double cost = std::log1p(a * (1 - floor));
    const double gain = (1 - window.auc.upper) * std::log1p(a) - cost;
    evidence.factors[bet] = CappedExp(std::max(window.least_on_low[j] - most_pairs * cost,
                                               std::min(pairs * gain, most_pairs * gain)));
  }
  return evidence;
}

FallEvidence FallEvidence::OfLogs(double pairs, const std::array<double, kStakes>& log_factors) {
  FallEvidence evidence = {.pairs = pairs};
  std::ranges::transform(log_factors, evidence.factors.begin(), CappedExp);
  return evidence;
}

// R <- (R + k) E for each stake.
bool FallDetector::Add(const FallEvidence& window, double budget) {
  for (int j = 0; j < FallEvidence::kStakes; ++j) {
    sums[j] = (sums[j] + FreshMoney(window.pairs, budget)) * window.factors[j];
  }
  return MeanOverStakes(sums) >= budget;
}

}  // namespace rankbound
