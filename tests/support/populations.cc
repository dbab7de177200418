#include "tests/support/populations.h"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "core/base/distributions.h"
#include "core/base/parallel.h"

namespace rankbound {

Population Binormal(double auc, double spread) {
  const double shift = std::hypot(1.0, spread) * NormalQuantile(auc);
  return {fmt::format("binormal {}{}", auc, spread == 1 ? "" : fmt::format(", spread {}", spread)),
          auc, [shift, spread](Random& random) { return shift + spread * random.Normal(); },
          [](Random& random) { return random.Normal(); }};
}

Population HeavyTies() {
  using Grades = std::array<double, 5>;
  static constexpr Grades kPositive = {0.05, 0.1, 0.15, 0.3, 0.4};
  static constexpr Grades kNegative = {0.5, 0.25, 0.15, 0.07, 0.03};
  double auc = 0;
  double below = 0;
  for (size_t grade = 0; grade < kPositive.size(); ++grade) {
    auc += kPositive[grade] * (below + kNegative[grade] / 2);
    below += kNegative[grade];
  }
  const auto grade_by = [](const Grades& chances) {
    return [&chances](Random& random) {
      size_t grade = 0;
      for (double left = random.Uniform(); grade + 1 < chances.size(); ++grade) {
        left -= chances[grade];
        if (left < 0) break;
      }
      return static_cast<double>(grade);
    };
  };
  return {"five grades", auc, grade_by(kPositive), grade_by(kNegative)};
}

Population RareMisses(double missed) {
  return {fmt::format("rare misses {}", missed), 1 - missed / 2,
          [missed](Random& random) { return random.Uniform() < missed ? random.Uniform() : 2; },
          [](Random& random) { return random.Uniform(); }};
}

Population AllOrNothing(double auc) {
  return {fmt::format("all or nothing {}", auc), auc,
          [auc](Random& random) { return random.Uniform() < auc ? 2.0 : -1.0; },
          [](Random& random) { return random.Uniform(); }};
}

std::vector<Population> HardPopulations() {
  return {Binormal(0.75), Binormal(0.95), HeavyTies(), RareMisses(0.06), AllOrNothing(0.8)};
}

ScoreSample SampleOf(std::span<const double> positives, std::span<const double> negatives) {
  Work work;
  return ScoreSample::FromClasses(positives, negatives, work).value();
}

ScoreSample Draw(const Population& population, int positives, int negatives, Random& random) {
  std::vector<double> scores(positives + negatives);
  for (int row = 0; row < positives + negatives; ++row) {
    scores[row] = (row < positives ? population.positive : population.negative)(random);
  }
  return SampleOf(std::span(scores).first(positives), std::span(scores).subspan(positives));
}

bool Coverage::IsWithin(double delta_per_side) const {
  return BinomialTail(trials, delta_per_side, std::max(too_high, too_low)) > 0.001;
}

Coverage MeasureCoverage(double truth, int trials, const std::function<Interval(Random&)>& trial) {
  std::vector<Interval> intervals(trials);
  ParallelFor(trials, [&](size_t index) {
    Random random(/*seed=*/2024, index);
    intervals[index] = trial(random);
  });
  Coverage coverage{.trials = trials};
  for (const Interval& interval : intervals) {
    // Written so that NaN counts as a miss.
    coverage.too_high += !(interval.lower <= truth);
    coverage.too_low += !(interval.upper >= truth);
    coverage.mean_width += interval.width() / trials;
  }
  return coverage;
}

Interval Narrowed(Interval interval, double centre, double factor) {
  return {centre + factor * (interval.lower - centre), centre + factor * (interval.upper - centre)};
}

}  // namespace rankbound
