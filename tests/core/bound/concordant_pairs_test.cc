// The sums of Harrell's C against a list of every pair.

#include "core/bound/concordant_pairs.h"

#include <gtest/gtest.h>

#include <vector>

#include "core/base/random.h"
#include "tests/support/enumeration.h"

namespace rankbound {
namespace {

void ExpectTheSumsOfAllPairs(int rows, int scores, int unit_count, bool has_two_scorers) {
  Random random(rows);
  std::vector<double> times, masses, a, b;
  std::vector<uint8_t> events;
  std::vector<uint32_t> units;
  for (int row = 0; row < rows; ++row) {
    times.push_back(static_cast<double>(random.Below(12)));
    events.push_back(random.Below(2));
    masses.push_back(0.1 + random.Uniform());
    units.push_back(random.Below(unit_count));
    a.push_back(static_cast<double>(random.Below(scores)));
    if (has_two_scorers) b.push_back(static_cast<double>(random.Below(scores)));
  }
  UnitValues v(unit_count);
  for (double& weight : v) weight = 0.5 + random.Uniform();

  const UnitPairs::Form form = {1.5, -0.4, 0.3};
  UnitValues pull = form.constant * (v.sum() - v);
  UnitValues own = UnitValues::Zero(unit_count);
  UnitValues first = own;
  UnitValues reach = own;
  for (int i = 0; i < rows; ++i) {
    for (int j = 0; j < rows; ++j) {
      if (!events[i] || times[j] < times[i] || (times[j] == times[i] && events[j])) continue;
      double outcome = PairOutcome(a[i], a[j]);
      if (has_two_scorers) outcome = (outcome + 1 - PairOutcome(b[i], b[j])) / 2;
      const double mass = masses[i] * masses[j];
      const double term = mass * (form.outcomes * outcome + form.pairs);
      first[units[i]] += mass;
      reach[units[i]] += mass;
      if (units[i] == units[j]) {
        own[units[i]] += term;
        continue;
      }
      reach[units[j]] += mass;
      pull[units[i]] += term * v[units[j]];
      pull[units[j]] += term * v[units[i]];
    }
  }

  const ConcordantPairs pairs({times, events, masses, units, static_cast<size_t>(unit_count)}, a,
                              b);
  EXPECT_LT((pairs.Pull(form, v) - pull).abs().maxCoeff(), 1e-8);
  EXPECT_LT((pairs.Own(form) - own).abs().maxCoeff(), 1e-8);
  EXPECT_NEAR(pairs.mass(), first.sum(), 1e-7);
  EXPECT_LT((pairs.sizes().positive - first / first.sum()).abs().maxCoeff(), 1e-12);
  EXPECT_LT((pairs.sizes().reach - reach / first.sum()).abs().maxCoeff(), 1e-12);
}

TEST(ConcordantPairsTest, MatchEveryPairWithTiesInTimeAndInScore) {
  // One score, a full node of the tree, one more than that, and several levels.
  for (const int scores : {1, 7, 8, 9, 64, 5000}) {
    for (const bool has_two_scorers : {false, true}) {
      SCOPED_TRACE(scores);
      ExpectTheSumsOfAllPairs(30, scores, 25, has_two_scorers);
      ExpectTheSumsOfAllPairs(600, scores, 9, has_two_scorers);
    }
  }
}

}  // namespace
}  // namespace rankbound
