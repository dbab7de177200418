#include "core/interval/delong.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/big_vector.h"
#include "core/base/distributions.h"
#include "core/sample/sort.h"

namespace rankbound {

// The root of var(positives' placements) / n + var(negatives' placements) / m, each variance
// dividing by its count less one. See "Approximate intervals" in docs/intervals.md.
std::optional<double> DeLongStandardError(const PairMoments& moments) {
  if (moments.positives < 2 || moments.negatives < 2) return std::nullopt;
  const double variance = moments.positive_spread / (moments.positives - 1) +
                          moments.negative_spread / (moments.negatives - 1);
  if (variance <= 0) return std::nullopt;
  return std::sqrt(variance);
}

Interval NormalInterval(double estimate, double standard_error, Delta delta, Sides sides,
                        Interval range) {
  const double reach = -NormalQuantile(DeltaPerSide(delta, sides).value()) * standard_error;
  const auto cut = [&](double end) { return std::clamp(end, range.lower, range.upper); };
  return {.lower = sides == Sides::kUpper ? range.lower : cut(estimate - reach),
          .upper = sides == Sides::kLower ? range.upper : cut(estimate + reach)};
}

namespace {

// Index 0 is the negatives and 1 the positives.
using ByClass = std::array<double, 2>;

ByClass ClassMasses(const RowDesign& design) {
  const std::span<const double> masses = design.masses();
  if (masses.empty()) {
    const auto negatives =
        static_cast<double>(std::count(design.labels.begin(), design.labels.end(), 0));
    return {negatives, static_cast<double>(design.labels.size()) - negatives};
  }
  ByClass totals{};
  for (size_t row = 0; row < design.labels.size(); ++row) {
    // Both sums stay in registers.
    const double positive = design.labels[row] != 0;
    totals = {totals[0] + (1 - positive) * masses[row], totals[1] + positive * masses[row]};
  }
  return totals;
}

ByClass IndependentUnits(const RowDesign& design) {
  if (design.subjects != nullptr) {
    return {static_cast<double>(design.subjects->negative_count()),
            static_cast<double>(design.subjects->positive_count())};
  }
  if (design.weights.empty()) return ClassMasses(design);
  ByClass units{};
  for (size_t row = 0; row < design.labels.size(); ++row) {
    units[design.labels[row] != 0] += design.weights[row] > 0;
  }
  return units;
}

}  // namespace

std::vector<double> PlacementGaps(std::span<const double> scores, const RowDesign& design) {
  const std::span<const double> masses = design.masses();
  const ByClass totals = ClassMasses(design);
  const std::vector<uint32_t> order = AscendingOrder(scores);
  std::vector<double> gaps;
  gaps.reserve(scores.size());
  AdviseHugePages(gaps.data(), scores.size_bytes());
  gaps.resize(scores.size());
  ByClass below{};
  long double wins = 0;
  for (size_t begin = 0, end = 0; begin < order.size(); begin = end) {
    // In order of score the rows lie all over memory, so they are fetched ahead.
    constexpr size_t kAhead = 32;
    const uint32_t later_row = order[std::min(begin + kAhead, order.size() - 1)];
    __builtin_prefetch(&scores[later_row]);
    __builtin_prefetch(&design.labels[later_row]);
    __builtin_prefetch(&gaps[later_row]);
    ByClass level{};
    for (; end < order.size() && scores[order[end]] == scores[order[begin]]; ++end) {
      level[design.labels[order[end]] != 0] += masses.empty() ? 1 : masses[order[end]];
    }
    const ByClass placement = {1 - (below[1] + level[1] / 2) / totals[1],
                               (below[0] + level[0] / 2) / totals[0]};
    for (size_t place = begin; place < end; ++place) {
      gaps[order[place]] = placement[design.labels[order[place]] != 0];
    }
    wins += level[1] * placement[1];
    below = {below[0] + level[0], below[1] + level[1]};
  }
  const auto auc = static_cast<double>(wins / totals[1]);
  for (double& gap : gaps) gap -= auc;
  return gaps;
}

// A row's influence is its gap times its share of its class. The variance is the sum of their
// squares, added up by subject first, with each class's part times units / (units - 1). See
// "Approximate intervals" in docs/intervals.md.
std::optional<double> StandardErrorOfGaps(std::span<const double> gaps, const RowDesign& design) {
  const std::span<const double> masses = design.masses();
  const ByClass totals = ClassMasses(design);
  const ByClass units = IndependentUnits(design);
  if (units[0] < 2 || units[1] < 2) return std::nullopt;
  const ByClass unbias = {std::sqrt(units[0] / (units[0] - 1)),
                          std::sqrt(units[1] / (units[1] - 1))};

  std::vector<double> by_subject(design.subjects != nullptr ? design.subjects->all().size() : 0);
  double variance = 0;
  for (size_t row = 0; row < gaps.size(); ++row) {
    const bool positive = design.labels[row] != 0;
    const double mass = masses.empty() ? 1 : masses[row];
    const double influence = gaps[row] * unbias[positive] * (mass / totals[positive]);
    if (design.subjects != nullptr) {
      by_subject[design.subjects->of_rows()[row]] += influence;
    } else if (mass > 0) {
      variance += influence * influence / (design.counts.empty() ? 1 : mass);
    }
  }
  for (const double influence : by_subject) variance += influence * influence;
  constexpr double kRoundingNoise = 1e-30;
  if (variance <= kRoundingNoise) return std::nullopt;
  return std::sqrt(variance);
}

}  // namespace rankbound
