// False and missed alarms with subjects and weights, on limits, and on a shift of the scores; and
// the finding that labels follow the score.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <functional>
#include <numbers>

#include "core/base/distributions.h"
#include "core/base/random.h"
#include "core/monitor/running_evidence.h"
#include "core/monitor/window_figures.h"
#include "core/monitor/window_rows.h"

namespace rankbound {
namespace {

using enum MonitorRow::Label;

constexpr Micros kWholeDay = Micros{86'400} * 1'000'000;
const double kShiftOfPointEight = std::numbers::sqrt2 * NormalQuantile(0.8);

MonitorRow RowWith(double score, bool positive) {
  return {.scores = {score}, .label = positive ? kPositive : kNegative};
}

struct DrawnWindow {
  WindowFigures figures;
  std::vector<uint64_t> positive_subjects;
};

DrawnWindow DrawWindow(std::span<const MonitorRow> rows, const StreamTerms& terms, uint64_t seed,
                       const absl::flat_hash_set<uint64_t>& resting = {}) {
  WindowRows window(terms, 0, 0);
  for (const MonitorRow& row : rows) window.Add(row);
  DrawnWindow drawn{.positive_subjects = window.Draw(seed, resting)};
  Work work;
  drawn.figures =
      FiguresOfWindow(window.RowsOfTrack(0), terms, {}, *Delta::FromValue(0.05), work).value();
  return drawn;
}

// Over what a budget of 1,500 positives allows, at a floor of 0.8.
double ShareOfTheBudget(const std::function<WindowFigures(int window)>& figures_of) {
  constexpr double kBudget = 1500;
  Alarm alarm{.level = 0.8};
  double alarms = 0;
  double pairs = 0;
  for (int window = 0; window < 6000; ++window) {
    const WindowFigures figures = figures_of(window);
    if (!figures.estimate) continue;
    pairs += figures.estimate->bets.pairs;
    alarm.Judge({}, FallEvidence::Of(figures.estimate->bets, alarm.level), kBudget);
    alarms += alarm.fired.has_value();
    if (alarm.fired) alarm.Restart();
  }
  return alarms / (pairs / kBudget);
}

// Each card has 18 rows with nearly the same score, and a fraud's are spread over six windows.
TEST(StreamGuarantees, BurstsThatCrossWindowsKeepTheBudget) {
  const auto share_of_budget = [](bool names_cards, bool rests) {
    Random random(1);
    std::deque<std::vector<MonitorRow>> windows(6);
    std::deque<std::vector<uint64_t>> positive(5);
    uint64_t card = 0;
    return ShareOfTheBudget([&](int window) {
      for (int count = 0; count < 12; ++count) {
        const bool is_fraud = count < 3;
        const double level = kShiftOfPointEight * is_fraud + random.Normal();
        ++card;
        for (int row = 0; row < 18; ++row) {
          std::vector<MonitorRow>& rows = windows[is_fraud ? row % 6 : 0];
          rows.push_back(RowWith(level + 0.01 * random.Normal(), is_fraud));
          rows.back().subject = names_cards ? card : 0;
        }
      }
      absl::flat_hash_set<uint64_t> resting;
      for (const auto& cards : positive)
        resting.insert(cards.begin(), rests ? cards.end() : cards.begin());
      const DrawnWindow drawn = DrawWindow(windows.front(), {}, window, resting);
      windows.pop_front();
      windows.emplace_back();
      positive.pop_front();
      positive.push_back(drawn.positive_subjects);
      return drawn.figures;
    });
  };
  EXPECT_LE(share_of_budget(true, true), 1);
  EXPECT_GT(share_of_budget(true, false), 1);
  EXPECT_GT(share_of_budget(false, false), 1);
}

// Four of five low negatives are left out.
TEST(StreamGuarantees, WeightsKeepTheBudget) {
  const auto share_of_budget = [](const StreamTerms& terms) {
    Random random(2);
    return ShareOfTheBudget([&](int window) {
      std::vector<MonitorRow> rows;
      for (int row = 0; row < 100; ++row) {
        const double score = kShiftOfPointEight * (row < 8) + random.Normal();
        const float weight = row >= 8 && score < 0.5 ? 5 : 1;
        if (random.Uniform() * weight > 1) continue;
        rows.push_back(RowWith(score, row < 8));
        rows.back().weight = weight;
      }
      return DrawWindow(rows, terms, window).figures;
    });
  };
  EXPECT_LE(share_of_budget({.caps = {{5, 1}}}), 1);
  EXPECT_GT(share_of_budget({}), 1);
}

// Four kinds of row, with chances that put the figure exactly at its limit.
TEST(StreamGuarantees, EachFactorOfALimitHasAMeanOfOneAtTheLimit) {
  using enum FigureLimit::Figure;
  const std::array<CountedRow, 4> kinds = {{{0.1, 4, 0, 0, kNegative},
                                            {0.6, 1, 0, 0, kNegative},
                                            {0.2, 2, 0, 0, kPositive},
                                            {0.9, 1, 0, 0, kPositive}}};
  constexpr std::array kChances = {0.5, 0.2, 0.1, 0.2};
  const StreamTerms terms{.threshold = 0.5, .caps = {{4, 2}}};
  for (const auto& [figure, truth] : {std::pair{kSensitivity, 0.5},
                                      {kSpecificity, 2 / 2.2},
                                      {kPrecision, 0.5},
                                      {kObservedOverExpected, 0.4 / 0.54}}) {
    for (const bool is_ceiling : {false, true}) {
      const FigureLimit limit{figure, truth, is_ceiling};
      LimitSums::Logs means = {};
      for (int sample = 0; sample < 64; ++sample) {
        std::vector<CountedRow> rows = {kinds[sample % 4], kinds[sample / 4 % 4],
                                        kinds[sample / 16]};
        const LimitSums sums = SumsAgainst(limit, rows, terms);
        rows[0].label = kNone;
        rows[0].weight = 1;
        const LimitSums waiting = SumsAgainst(limit, rows, terms);
        for (size_t bet = 0; bet < means.size(); ++bet) {
          means[bet] += kChances[sample % 4] * kChances[sample / 4 % 4] * kChances[sample / 16] *
                        std::exp(sums.as_it_is[bet]);
          EXPECT_LE(waiting.at_least[bet],
                    std::min(sums.as_it_is[bet], waiting.as_it_is[bet]) + 1e-12);
        }
      }
      for (const double mean : means) EXPECT_NEAR(mean, 1, 1e-12) << limit.id();
      const FigureLimit passed{figure, truth + (is_ceiling ? -0.05 : 0.05), is_ceiling};
      double gain = 0;
      for (int kind = 0; kind < 4; ++kind)
        gain += kChances[kind] * SumsAgainst(passed, {&kinds[kind], 1}, terms).as_it_is.back();
      EXPECT_GT(gain, 0) << limit.id();
    }
  }
}

TEST(StreamGuarantees, AProfileBracketsEveryCount) {
  Random random(3);
  for (const int rows : {1, 50, 113, 114, 5000}) {
    std::vector<double> scores(rows);
    for (double& score : scores) score = std::round(20 * random.Normal());
    std::ranges::sort(scores);
    const ScoreProfile profile = ProfileOfScores(scores, 0, 3);
    for (int level = -90; level < 90; ++level) {
      const double count = scores.end() - std::ranges::lower_bound(scores, level);
      EXPECT_TRUE(profile.RowsFrom(level).Contains(count));
      EXPECT_LE(profile.RowsFrom(level).width(), 0.04 * rows + 1);
      if (level == 3) {
        EXPECT_EQ(profile.flagged, count);
      }
    }
  }
}

// The day on which a shift is found, of 5,000 rows a day that are higher at night and at weekends.
std::optional<int> DayOfAShift(uint64_t seed, int days, int broken_from,
                               const std::function<double(double, Random&)>& broken) {
  Random random(seed);
  ShiftWatch watch;
  for (int day = 0; day < days; ++day) {
    std::vector<double> scores;
    int missing = 0;
    for (int row = 0; row < 5000; ++row) {
      double score = random.Normal() + 0.6 * (row % 4 == 0) + 0.3 * ((day + seed) % 7 < 2);
      if (day >= broken_from) score = broken(score, random);
      if (std::isnan(score)) {
        ++missing;
      } else {
        scores.push_back(score);
      }
    }
    std::ranges::sort(scores);
    watch.Add(ProfileOfScores(scores, missing, 2.5), day * kWholeDay, (day + 1) * kWholeDay, 0,
              {2.5, 20'000, 2.5});
    if (watch.fired) return day;
  }
  return std::nullopt;
}

TEST(StreamGuarantees, AYearOfCyclesIsNoShift) {
  for (uint64_t seed = 0; seed < 7; ++seed)
    EXPECT_EQ(DayOfAShift(seed, 365, 365, {}), std::nullopt);
}

TEST(StreamGuarantees, BrokenScoresShowInTheirFirstWindow) {
  const std::function<double(double, Random&)> faults[] = {
      [](double, Random&) { return 0.1; }, [](double score, Random&) { return score + 1.2; },
      [](double score, Random&) { return score - 1.2; },
      [](double score, Random& random) { return score + 1.6 * random.Normal(); },
      [](double score, Random& random) { return random.Uniform() < 0.05 ? NAN : score; }};
  for (const auto& fault : faults) {
    for (uint64_t seed = 0; seed < 7; ++seed) {
      for (const int day : {1, 9})
        EXPECT_EQ(DayOfAShift(seed, 11, day, fault), day) << &fault - faults;
    }
  }
}

// On a stream that began on a high day, one window of it is too little to report.
TEST(StreamGuarantees, AShiftInTheFirstWeekIsNotTakenForACycle) {
  for (uint64_t seed = 0; seed < 28; ++seed) {
    const auto day = DayOfAShift(seed, 10, 3, [](double score, Random&) { return score + 1; });
    EXPECT_GE(day.value_or(-1), 3) << seed;
  }
}

// The share of windows that are found selective. A row keeps its label with the given chance.
double ShareFoundSelective(int rows_a_window, const std::function<double(double)>& chance,
                           bool is_weighted) {
  constexpr int kWindows = 400;
  Random random(4);
  LabelWatch watch;
  int found = 0;
  for (int window = 0; window < kWindows; ++window) {
    std::vector<CountedRow> rows(rows_a_window);
    for (CountedRow& row : rows) {
      row.score = random.Normal();
      if (random.Uniform() >= chance(row.score)) continue;
      row.label = kNegative;
      if (is_weighted) row.weight = static_cast<float>(1 / chance(row.score));
    }
    std::ranges::sort(rows, {}, &CountedRow::score);
    found += watch.FindsSelective(
        TiltsOfLabels(rows, is_weighted ? StreamTerms{.caps = {{20, 20}}} : StreamTerms()));
  }
  return 1.0 * found / kWindows;
}

TEST(StreamGuarantees, LabelsThatFollowTheScoreAreFoundAndFairOnesAreNot) {
  const auto declined = [](double score) { return score > 1.6 ? 0.05 : 1; };
  for (const int rows : {30, 2000}) {
    EXPECT_GT(ShareFoundSelective(rows, declined, false), 0.95) << rows;
    EXPECT_EQ(ShareFoundSelective(rows, declined, true), 0) << rows;
    for (const double chance : {0.02, 0.5, 0.99})
      EXPECT_EQ(ShareFoundSelective(rows, [chance](double) { return chance; }, false), 0) << rows;
  }
}

TEST(StreamGuarantees, AFloorFromTheStreamLiesWellBetweenChanceAndTheTruth) {
  Random random(5);
  for (int stream = 0; stream < 40; ++stream) {
    StreamFloor floor;
    while (!floor.floor) {
      std::vector<MonitorRow> rows;
      for (int row = 0; row < 100; ++row)
        rows.push_back(RowWith(kShiftOfPointEight * (row < 10) + random.Normal(), row < 10));
      floor.Add(DrawWindow(rows, {}, 0).figures.estimate.value().bets, 0);
    }
    EXPECT_NEAR(*floor.floor, 0.66, 0.06);
    EXPECT_LE(floor.first.pairs, 500);
  }
}

}  // namespace
}  // namespace rankbound
