#include <algorithm>
#include <cmath>
#include <vector>

#include "core/monitor/alarm.h"
#include "tests/support/enumeration.h"
#include "tests/support/helpers.h"
#include "tests/support/window_streams.h"

namespace rankbound {
namespace {

// Kind i scores i.
std::vector<double> ScoresOfKinds(KindCounts counts) {
  std::vector<double> scores;
  for (size_t kind = 0; kind < counts.size(); ++kind) {
    scores.insert(scores.end(), counts[kind], static_cast<double>(kind));
  }
  return scores;
}

double AucOfKinds(KindChances positives, KindChances negatives) {
  return MeanOverKinds(positives, negatives, PairOutcome);
}

TEST(WindowBand, OfOneWindowMissesWithinDeltaOnEveryPopulationOfThreeScores) {
  for (const auto& [n, m] : {std::pair{2, 9}, {8, 8}, {14, 5}}) {
    const ExactMisses misses({{3, n}, {3, m}, AucOfKinds}, [](KindCounts high, KindCounts low) {
      const WindowBets bets = BetOnAuc(SampleOf(ScoresOfKinds(high), ScoresOfKinds(low)));
      return AucBand(bets, FivePercent()).lower;
    });
    EXPECT_LE(misses.Worst(), 0.025) << n << ", " << m;
    if (n == m) {
      EXPECT_GT(misses.Worst(0.5), 0.025);
    }
  }
}

// With positives that are above all negatives or below them all, the bets depend on the number of
// wins alone. So the chance of ever missing follows from the counts that have not missed yet.
TEST(WindowBand, EverMissesADriftingMeanWithinDeltaAndANarrowedCopyDoesNot) {
  constexpr int kWindows = 80;
  const std::vector<double> zeros(3);
  const WindowBets won = BetOnAuc(SampleOf(std::vector{1.0}, zeros));
  const WindowBets lost = BetOnAuc(SampleOf(std::vector{-1.0}, zeros));
  std::vector<std::vector<double>> lower_ends(kWindows + 1);
  std::vector<WindowBets> by_wins(1);
  for (int windows = 1; windows <= kWindows; ++windows) {
    WindowBets all_won = by_wins.back();
    for (WindowBets& bets : by_wins) bets += lost;
    by_wins.push_back(all_won += won);
    for (const WindowBets& bets : by_wins) {
      lower_ends[windows].push_back(AucBand(bets, FivePercent()).lower);
    }
  }
  const auto miss_of = [&](double first, double last, double narrowing) {
    std::vector<double> alive(kWindows + 1);
    alive[0] = 1;
    double truths = 0;
    double miss = 0;
    for (int windows = 1; windows <= kWindows; ++windows) {
      const double truth = first + (last - first) * windows / kWindows;
      truths += truth;
      for (int wins = windows; wins >= 0; --wins) {
        alive[wins] = alive[wins] * (1 - truth) + (wins > 0 ? alive[wins - 1] * truth : 0);
        const double mean = 1.0 * wins / windows;
        const double lower = mean - narrowing * (mean - lower_ends[windows][wins]);
        if (lower > truths / windows) miss += std::exchange(alive[wins], 0);
      }
    }
    return miss;
  };
  double worst = 0;
  double worst_narrowed = 0;
  for (int first = 1; first < 50; ++first) {
    for (const double last : {first / 50.0, 0.05, 0.5, 0.95}) {
      worst = std::max(worst, miss_of(first / 50.0, last, 1));
      worst_narrowed = std::max(worst_narrowed, miss_of(first / 50.0, last, 2.0 / 3));
    }
  }
  EXPECT_LE(worst, 0.025);
  EXPECT_GT(worst_narrowed, 0.025);
}

TEST(WindowBand, CoversAtEveryLookUnderDriftAndANarrowedCopyDoesNot) {
  const auto is_within = [](Population (*of_auc)(double), double narrowing) {
    const auto errors = [&](Random& random) {
      return ErrorsOfTheBandUnderDrift(of_auc, narrowing, random);
    };
    return MeasureCoverage(0, 600, errors).IsWithin(0.025);
  };
  EXPECT_TRUE(is_within([](double auc) { return Binormal(auc, 2); }, 1));
  EXPECT_TRUE(is_within([](double auc) { return RareMisses(2 * (1 - auc)); }, 1));
  EXPECT_TRUE(is_within(AllOrNothing, 1));
  EXPECT_FALSE(is_within(AllOrNothing, 2.0 / 3));
}

TEST(WindowBand, IsAtMostTwiceAsWideAsOneLookAtDeLong) {
  Random random(1);
  for (const int windows : {7, 33, 333}) {
    double sum = 0;
    for (int trial = 0; trial < 10; ++trial) sum += BandWidthOverDeLong(30, windows, random);
    EXPECT_LE(sum / 10, 2.0) << windows;
  }
}

// The challenger scores a row's kind, and the champion that kind turned by one.
double ChampionsScore(int kind) { return (kind + 1) % 3; }

TEST(WindowLead, OfOneWindowMissesWithinDeltaOnEveryPopulationOfThreeKinds) {
  const auto truth = [](KindChances positives, KindChances negatives) {
    return MeanOverKinds(positives, negatives, [](int high, int low) {
      return PairOutcome(high, low) - PairOutcome(ChampionsScore(high), ChampionsScore(low));
    });
  };
  const auto pairs_of = [](KindCounts counts) {
    std::vector<ScorePair> rows;
    for (const double kind : ScoresOfKinds(counts)) {
      rows.push_back({ChampionsScore(static_cast<int>(kind)), kind});
    }
    return rows;
  };
  for (const auto& [n, m] : {std::pair{9, 9}, {12, 6}}) {
    const ExactMisses misses({{3, n}, {3, m}, truth}, [&](KindCounts high, KindCounts low) {
      std::vector<ScorePair> positives = pairs_of(high);
      std::vector<ScorePair> negatives = pairs_of(low);
      return LeadBand(BetOnLead(positives, negatives), FivePercent()).lower;
    });
    EXPECT_LE(misses.Worst(), 0.025) << n << ", " << m;
    EXPECT_GT(misses.Worst(0.5), 0.025) << n << ", " << m;
  }
}

// Two scorers that are all or nothing and independent, which gives the lead its largest variance.
Coverage CoverageOfTheLead(double narrowing) {
  const Population champion = AllOrNothing(0.5);
  const Population challenger = AllOrNothing(0.6);
  return MeasureCoverage(0.1, 600, [&](Random& random) {
    WindowBets bets;
    Interval common = {-1, 1};
    for (int window = 0; window < 30; ++window) {
      std::vector<ScorePair> positives(8);
      std::vector<ScorePair> negatives(12);
      for (ScorePair& row : positives)
        row = {champion.positive(random), challenger.positive(random)};
      for (ScorePair& row : negatives)
        row = {champion.negative(random), challenger.negative(random)};
      bets += BetOnLead(positives, negatives);
      const Interval look = Narrowed(LeadBand(bets, FivePercent()), bets.Mean(), narrowing);
      common = {std::max(common.lower, look.lower), std::min(common.upper, look.upper)};
    }
    return common;
  });
}

TEST(WindowLead, CoversAtEveryLookAndANarrowedCopyDoesNot) {
  const Coverage coverage = CoverageOfTheLead(1);
  EXPECT_TRUE(coverage.IsWithin(0.025));
  EXPECT_LT(coverage.mean_width, 0.29);
  EXPECT_FALSE(CoverageOfTheLead(2.0 / 3).IsWithin(0.025));
}

// The budget rests on this mean. With two scores a class, every window can be listed.
TEST(FallDetector, EachFactorHasAMeanOfOneAtTheFloor) {
  const auto chance_of = [](int high, int rows, double each) {
    return std::exp(std::lgamma(rows + 1) - std::lgamma(high + 1) - std::lgamma(rows - high + 1)) *
           std::pow(each, high) * std::pow(1 - each, rows - high);
  };
  for (const auto& [n, m] : {std::pair{1, 5}, {6, 6}, {4, 15}, {15, 4}}) {
    for (const auto& [p, q] : {std::pair{0.9, 0.1}, {0.6, 0.5}, {0.99, 0.02}, {0.2, 0.7}}) {
      const double auc = 0.5 + (p - q) / 2;
      std::array<double, FallEvidence::kStakes> means = {};
      for (int i = 0; i <= n; ++i) {
        for (int j = 0; j <= m; ++j) {
          const ScoreSample window =
              SampleOf(ScoresOfKinds(std::array{n - i, i}), ScoresOfKinds(std::array{m - j, j}));
          const FallEvidence evidence = FallEvidence::Of(BetOnAuc(window), auc);
          for (size_t bet = 0; bet < means.size(); ++bet) {
            means[bet] += chance_of(i, n, p) * chance_of(j, m, q) * evidence.factors[bet];
          }
        }
      }
      for (const double mean : means) EXPECT_NEAR(mean, 1, 1e-6) << n << ", " << m << ", " << auc;
    }
  }
}

TEST(FallDetector, FiresWithinAMedianOf140PositivesInWindowsOf30) {
  Random random(2);
  std::vector<int64_t> delays(301);
  for (int64_t& delay : delays) delay = PositivesFromFallToAlarm(30, 0.8, random);
  std::sort(delays.begin(), delays.end());
  EXPECT_LE(delays[150], 140);
}

TEST(FallDetector, KeepsItsBudgetAtTheFloorAndOneWithHalfTheThresholdDoesNot) {
  constexpr int kAlarmsAllowed = 200;
  const auto alarms = [](const Population& population, double threshold) {
    Random random(3);
    return AlarmsAtTheFloor(population, 5, kAlarmsAllowed * 500 / 5, threshold, random);
  };
  for (const Population& population : HardPopulations()) {
    EXPECT_LE(alarms(population, 500), kAlarmsAllowed) << population.name;
  }
  EXPECT_GT(alarms(Binormal(0.8), 250), kAlarmsAllowed);
}

TEST(Alarm, KeepsItsEvidenceOnlyWhenItsLevelRises) {
  Alarm alarm{.fired = 7, .level = 0.8};
  alarm.MoveTo(0.85);
  EXPECT_EQ(alarm.fired, 7);
  alarm.MoveTo(0.8);
  EXPECT_FALSE(alarm.fired.has_value());
  EXPECT_EQ(alarm.level, 0.8);
}

}  // namespace
}  // namespace rankbound
