#ifndef RANKBOUND_TESTS_SUPPORT_POPULATIONS_H_
#define RANKBOUND_TESTS_SUPPORT_POPULATIONS_H_

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/base/delta.h"
#include "core/base/random.h"
#include "core/sample/score_sample.h"

namespace rankbound {

// Score distributions of the two classes, with a known AUC.
struct Population {
  std::string name;
  double auc = 0;
  std::function<double(Random&)> positive;
  std::function<double(Random&)> negative;
};

// Normal scores. `spread` is the positives' standard deviation over the negatives'.
Population Binormal(double auc, double spread = 1);
// Five grades, so that many pairs tie.
Population HeavyTies();
// The share `missed` of the positives score like negatives, and the rest above all negatives.
Population RareMisses(double missed);
// A positive is above all negatives or below them all, which gives the AUC its largest variance.
Population AllOrNothing(double auc);
// One of each kind above.
std::vector<Population> HardPopulations();

ScoreSample SampleOf(std::span<const double> positives, std::span<const double> negatives);
ScoreSample Draw(const Population& population, int positives, int negatives, Random& random);

struct Coverage {
  int trials = 0;
  int too_high = 0;  // Intervals wholly above the truth.
  int too_low = 0;
  double mean_width = 0;

  double miss_rate() const { return static_cast<double>(too_high + too_low) / trials; }
  // False if the misses on either side are too many, at the 0.1% level, for this chance of each.
  bool IsWithin(double delta_per_side) const;
};

// Calls `trial` on all cores, each time with a seeded stream of its own.
Coverage MeasureCoverage(double truth, int trials, const std::function<Interval(Random&)>& trial);

// `interval` shrunk towards `centre` by `factor`: a broken method, which a test must reject.
Interval Narrowed(Interval interval, double centre, double factor);

}  // namespace rankbound

#endif  // RANKBOUND_TESTS_SUPPORT_POPULATIONS_H_
