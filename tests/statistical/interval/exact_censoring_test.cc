// The exact chance that a bound for censored outcomes misses, on populations of a few kinds of row.

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "core/base/random.h"
#include "core/base/search.h"
#include "core/bound/censored_bet.h"
#include "core/figure/auc.h"
#include "core/figure/concordance.h"
#include "core/sample/censoring.h"
#include "tests/statistical/interval/worst_misses.h"
#include "tests/support/helpers.h"

namespace rankbound {
namespace {

constexpr double kHorizon = 3;
constexpr double kEndOfStudy = 4;

// A row as it would be if it were followed for ever.
struct Fate {
  bool has_event() const { return time <= kHorizon; }

  double score;
  double time;
};

struct FollowedRows {
  void Add(Fate fate, double end_of_follow_up) {
    scores.push_back(fate.score);
    times.push_back(std::min(fate.time, end_of_follow_up));
    events.push_back(fate.time <= end_of_follow_up);
    labels.push_back(events.back() && times.back() <= kHorizon);
  }

  // Some rows are followed to the end, and the others are lost between the first two event times.
  static FollowedRows Of(const std::vector<Fate>& kinds, KindCounts followed, KindCounts lost) {
    FollowedRows rows;
    for (size_t kind = 0; kind < kinds.size(); ++kind) {
      for (int copy = 0; copy < followed[kind]; ++copy) rows.Add(kinds[kind], kEndOfStudy);
      for (int copy = 0; copy < lost[kind]; ++copy) rows.Add(kinds[kind], 1.5);
    }
    return rows;
  }

  bool HasBothClasses() const {
    return std::ranges::count(labels, 1) > 0 && std::ranges::max(times) >= kHorizon;
  }
  std::vector<double> Weights() const { return CensoringWeights(times, events, {}, kHorizon); }

  // The share of events among the rows that score above 0.
  Interval Precision(Delta delta, Sides sides) const {
    if (!HasBothClasses()) return {};
    const std::vector<double> weights = Weights();
    std::vector<double> parts, wholes;
    for (size_t row = 0; row < scores.size(); ++row) {
      wholes.push_back(scores[row] > 0 ? weights[row] : 0);
      parts.push_back(labels[row] * wholes.back());
    }
    const CensoredShareBet bet(parts, wholes, CensoredRows::Of(weights));
    return FromLowerEnds(delta, sides, [&](bool mirrored, Delta each) {
      const CensoredShareBet own = mirrored ? bet.Mirrored() : bet;
      return LastRuledOut(0, 1, [&](double g) { return own.Evidence(g, each) >= 0; }, 14);
    });
  }

  Interval Auc(Delta delta, Sides sides) const {
    if (!HasBothClasses()) return {};
    Work work;
    const std::vector<double> weights = Weights();
    const RowDesign design{.labels = labels, .weights = weights, .has_censoring_weights = true};
    return ScorerEstimate::Of(scores, design, work)->Guaranteed(delta, sides)->interval;
  }

  Interval Concordance(Delta delta, Sides sides, bool holds_times_fixed = false) const {
    Work work;
    const RowDesign design{
        .labels = events, .times = times, .holds_times_fixed = holds_times_fixed};
    const absl::StatusOr<Figure> figure = ConcordanceFigure(scores, {}, design, work);
    return figure.ok() ? figure->guaranteed(delta, sides)->interval : Interval{};
  }

  std::vector<double> scores, times;
  std::vector<uint8_t> events, labels;
};

// The mean of an outcome over the pairs of kinds that `is_pair` accepts.
template <typename IsPair>
double MeanOfPairsOfFates(const std::vector<Fate>& kinds, KindChances chances, IsPair is_pair) {
  const auto mean = [&](bool is_outcome) {
    return MeanOverKinds(chances, chances, [&](int s, int t) {
      if (!is_pair(kinds[s], kinds[t])) return 0.0;
      return is_outcome ? PairOutcome(kinds[s].score, kinds[t].score) : 1;
    });
  };
  return mean(false) > 0 ? mean(true) / mean(false) : 1;
}

FinitePopulations FollowedAndLost(int kinds, int followed, int lost,
                                  std::function<double(KindChances)> truth) {
  return {{kinds, followed},
          {kinds, lost},
          [truth = std::move(truth)](KindChances chances, KindChances) { return truth(chances); },
          /*sides_share_their_chances=*/true};
}

TEST(ExactCensoringTest, AShareOfTheWholePopulation) {
  const std::vector<Fate> kinds = {{1, 1}, {1, 2}, {1, 9}};
  for (const bool mirrored : {false, true}) {
    WorstMisses worst(0.2);
    for (const auto& [followed, lost] : {std::pair{3, 12}, {10, 6}, {40, 1}}) {
      const auto truth = [&](KindChances chances) {
        return mirrored ? chances[2] : 1 - chances[2];
      };
      worst.Add({FollowedAndLost(3, followed, lost, truth), [&](KindCounts a, KindCounts b) {
                   const FollowedRows rows = FollowedRows::Of(kinds, a, b);
                   return mirrored ? 1 - rows.Precision(worst.delta(), Sides::kUpper).upper
                                   : rows.Precision(worst.delta(), Sides::kLower).lower;
                 }});
    }
    worst.ExpectThatOnlyTheHonestBoundHolds(mirrored ? "upper_end" : "lower_end");
  }
}

TEST(ExactCensoringTest, TheAucOfTheWholePopulation) {
  // The events that are ranked wrongly come late, where censoring hides them.
  const std::vector<Fate> kinds = {{2, 1}, {0, 2}, {1, 9}};
  const auto truth = [&](KindChances chances) {
    return MeanOfPairsOfFates(kinds, chances,
                              [](Fate s, Fate t) { return s.has_event() && !t.has_event(); });
  };
  WorstMisses worst(0.2);
  for (const auto& [followed, lost] : {std::pair{6, 8}, {16, 4}, {60, 0}}) {
    worst.Add({FollowedAndLost(3, followed, lost, truth), [&](KindCounts a, KindCounts b) {
                 return FollowedRows::Of(kinds, a, b).Auc(worst.delta(), Sides::kLower).lower;
               }});
  }
  worst.ExpectThatOnlyTheHonestBoundHolds();
}

TEST(ExactCensoringTest, TheConcordanceOfTheWholePopulation) {
  WorstMisses worst(0.2);
  for (const std::vector<Fate>& kinds :
       {std::vector<Fate>{{2, 1}, {0, 2}, {1, 9}}, {{2, 1}, {0, 1}, {1, 9}}}) {
    const auto truth = [&](KindChances chances) {
      return MeanOfPairsOfFates(kinds, chances, [](Fate s, Fate t) { return s.time < t.time; });
    };
    for (const int rows : {8, 25, 70}) {
      worst.Add(
          {FollowedAndLost(3, rows, 0, truth), [&](KindCounts a, KindCounts b) {
             return FollowedRows::Of(kinds, a, b).Concordance(worst.delta(), Sides::kLower).lower;
           }});
    }
  }
  worst.ExpectThatOnlyTheHonestBoundHolds();
}

TEST(ExactCensoringTest, TheConcordanceWithTheTimesHeldFixed) {
  // Early events, late events, and eight rows with no event that all score 1.
  const std::vector<double> early = {3, 0};
  const std::vector<double> late = {2, 0};
  constexpr int kCensored = 8;
  WorstMisses worst(0.2);
  for (const auto& [first, second] : {std::pair{3, 3}, {12, 20}, {40, 4}}) {
    const auto truth = [&, first = first, second = second](KindChances a, KindChances b) {
      const double between =
          MeanOverKinds(a, b, [&](int s, int t) { return PairOutcome(early[s], late[t]); });
      return (first * second * between + kCensored * (first * a[0] + second * b[0])) /
             (first * second + kCensored * (first + second));
    };
    worst.Add({{{2, first}, {2, second}, truth}, [&](KindCounts a, KindCounts b) {
                 FollowedRows rows;
                 for (const int kind : {0, 1}) {
                   for (int copy = 0; copy < a[kind]; ++copy)
                     rows.Add({early[kind], 1}, kEndOfStudy);
                   for (int copy = 0; copy < b[kind]; ++copy)
                     rows.Add({late[kind], 2}, kEndOfStudy);
                 }
                 for (int copy = 0; copy < kCensored; ++copy) rows.Add({1, 9}, kEndOfStudy);
                 return rows.Concordance(worst.delta(), Sides::kLower, true).lower;
               }});
  }
  worst.ExpectThatOnlyTheHonestBoundHolds();
}

// Hazards in proportion to exp(score), and follow-up that ends at a constant rate.
FollowedRows ProportionalHazards(int count, double rate_of_loss, uint64_t seed) {
  Random random(seed);
  FollowedRows rows;
  for (int row = 0; row < count; ++row) {
    const double score = random.Normal();
    const double time = -std::log(1 - random.Uniform()) / (0.2 * std::exp(score));
    rows.Add({score, time}, -std::log(1 - random.Uniform()) / rate_of_loss);
  }
  return rows;
}

TEST(CensoringWidthTest, TheConcordanceWhenHalfOfAThousandRowsHaveEvents) {
  for (const uint64_t seed : {1, 2, 3, 4}) {
    const FollowedRows rows = ProportionalHazards(1000, 0.2, seed);
    ASSERT_NEAR(std::ranges::count(rows.events, 1), 500, 40);
    Work work;
    const Figure figure =
        *ConcordanceFigure(rows.scores, {}, {.labels = rows.events, .times = rows.times}, work);
    const double usual = (*figure.approximate(FivePercent(), Sides::kBoth))->bound.interval.width();
    const double ratio = rows.Concordance(FivePercent(), Sides::kBoth).width() / usual;
    RecordProperty(fmt::format("ratio_{}", seed), fmt::format("{:.3f}", ratio));
    EXPECT_LE(ratio, 1.6);
  }
}

// Two thirds of the rows with no event are lost before the horizon.
TEST(CensoringCoverageTest, AtAHorizonWithHeavyLoss) {
  const FollowedRows whole = ProportionalHazards(400'000, 1e-12, 100);
  Work work;
  const double auc = ScorerEstimate::Of(whole.scores, {.labels = whole.labels}, work)->auc();
  double flagged = 0;
  double hits = 0;
  for (size_t row = 0; row < whole.scores.size(); ++row) {
    flagged += whole.scores[row] > 0;
    hits += whole.scores[row] > 0 && whole.labels[row];
  }
  constexpr int kSamples = 60;
  int misses = 0;
  double auc_width = 0;
  double precision_width = 0;
  for (int seed = 0; seed < kSamples; ++seed) {
    const FollowedRows rows = ProportionalHazards(600, 0.37, seed);
    const Interval of_auc = rows.Auc(FivePercent(), Sides::kBoth);
    const Interval of_precision = rows.Precision(FivePercent(), Sides::kBoth);
    misses += !of_auc.Contains(auc) + !of_precision.Contains(hits / flagged);
    auc_width += of_auc.width() / kSamples;
    precision_width += of_precision.width() / kSamples;
  }
  EXPECT_LE(misses, 3);
  EXPECT_LE(auc_width, 0.2);
  EXPECT_LE(precision_width, 0.27);
}

}  // namespace
}  // namespace rankbound
