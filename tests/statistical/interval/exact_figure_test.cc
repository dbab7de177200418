// The exact chance of a miss for the Brier score, and for what can be made of any figure: a mean
// over folds, a difference on the same rows, and bounds that hold at once.

#include <array>
#include <cmath>

#include "core/figure/difference.h"
#include "core/figure/folds.h"
#include "core/figure/question.h"
#include "core/figure/registry.h"
#include "core/interval/share_sample.h"
#include "tests/statistical/interval/worst_misses.h"

namespace rankbound {
namespace {

// Two kinds of negative and then two of positive, by their predicted probabilities.
constexpr std::array<double, 4> kPredicted = {0, 1, 0.9, 0.1};
constexpr std::array<double, 4> kRivals = {0.3, 0.2, 0, 1};
constexpr std::array<uint8_t, 4> kPredictedLabels = {0, 0, 1, 1};

double LossOf(const std::array<double, 4>& predicted, int kind) {
  return std::pow(kPredictedLabels[kind] - predicted[kind], 2);
}

// The upper end is negated, so that either is a lower bound. A class with no rows gives no figure.
double BrierEnd(std::array<double, 4> counts, std::optional<double> prevalence, bool is_paired,
                double sign, Delta delta) {
  Work work;
  const RowDesign design{.labels = kPredictedLabels, .counts = counts};
  const absl::StatusOr<ScorerEstimate> own = ScorerEstimate::Of(kPredicted, design, work);
  if (!own.ok()) return -1;
  const ScorerEstimate rival = ScorerEstimate::Of(kRivals, design, work).value();
  Scorer a(*own, work);
  Scorer b(rival, work);
  const FigureKind& kind = KindOf("brier");
  const FigureTerms terms{.prevalence = prevalence};
  const Figure figure =
      (is_paired ? kind.Difference(a, terms, b, terms, delta) : kind.Measure(a, terms)).value();
  const Interval ends =
      figure.guaranteed(delta, sign > 0 ? Sides::kLower : Sides::kUpper)->interval;
  return sign > 0 ? ends.lower : -ends.upper;
}

TEST(ExactFigureTest, OfTheBrierScoreAndOfADifferenceInIt) {
  for (const bool is_paired : {false, true}) {
    const auto loss = [is_paired](int kind) {
      return LossOf(kPredicted, kind) - (is_paired ? LossOf(kRivals, kind) : 0);
    };
    for (const double sign : {1, -1}) {
      WorstMisses as_sampled(0.05);
      WorstMisses as_stated(0.05);
      for (const int rows : {4, 20}) {
        const auto of_all = [&](KindChances p, KindChances) {
          return sign * (p[0] * loss(0) + p[1] * loss(1) + p[2] * loss(2) + p[3] * loss(3));
        };
        as_sampled.Add({{{4, rows}, {1, 1}, of_all}, [&](KindCounts n, KindCounts) {
                          return BrierEnd({1.0 * n[0], 1.0 * n[1], 1.0 * n[2], 1.0 * n[3]},
                                          std::nullopt, is_paired, sign, as_sampled.delta());
                        }});
        const auto by_class = [&](KindChances q, KindChances p) {
          return sign *
                 std::lerp(q[0] * loss(0) + q[1] * loss(1), p[0] * loss(2) + p[1] * loss(3), 0.3);
        };
        as_stated.Add({{{2, 3 * rows}, {2, 2 * rows}, by_class}, [&](KindCounts m, KindCounts n) {
                         return BrierEnd({1.0 * m[0], 1.0 * m[1], 1.0 * n[0], 1.0 * n[1]}, 0.3,
                                         is_paired, sign, as_stated.delta());
                       }});
      }
      as_sampled.ExpectThatOnlyTheHonestBoundHolds("sampled");
      as_stated.ExpectThatOnlyTheHonestBoundHolds("stated");
    }
  }
}

Figure ShareOfTrials(int hits, int trials) {
  const ShareSample sample = ShareSample::OfTrials(hits, trials);
  return {.value = sample.value(),
          .guaranteed = Promising({}, std::bind_front(&ShareSample::Guaranteed, sample))};
}

// Each row is a hit for both figures, for neither, or for only one, so they may depend on each
// other in any way.
TEST(ExactFigureTest, OfTwoFiguresThatDependOnEachOther) {
  WorstMisses of_folds(0.1);
  WorstMisses of_difference(0.1);
  for (const int rows : {3, 24}) {
    const auto both = [rows](KindCounts n) {
      return std::vector{ShareOfTrials(n[0] + n[2], rows), ShareOfTrials(n[0] + n[3], rows)};
    };
    of_folds.Add(
        {{{4, rows}, {1, 1}, [](KindChances p, KindChances) { return p[0] + (p[2] + p[3]) / 2; }},
         [&](KindCounts n, KindCounts) {
           return MeanOverFolds(both(n), {})
               .guaranteed(of_folds.delta(), Sides::kLower)
               ->interval.lower;
         }});
    of_difference.Add({{{4, rows}, {1, 1}, [](KindChances p, KindChances) { return p[2] - p[3]; }},
                       [&](KindCounts n, KindCounts) {
                         return DifferenceOfFigures(both(n)[0], both(n)[1], {0, 1}, {})
                             .guaranteed(of_difference.delta(), Sides::kLower)
                             ->interval.lower;
                       }});
  }
  of_folds.ExpectThatOnlyTheHonestBoundHolds("folds");
  of_difference.ExpectThatOnlyTheHonestBoundHolds("difference");
}

// Two segments have the same true share, and the higher of their lower ends is picked.
TEST(ExactFigureTest, OfTheSegmentThatLooksBest) {
  constexpr int kRows = 40;
  const auto worst_miss = [](size_t parts) {
    const Question question{SharedDelta{*Delta::FromValue(0.05)}.Among(parts, "segments"),
                            Sides::kLower};
    const auto lower_end = [&](KindCounts counts) {
      return Ask(question, ShareOfTrials(counts[0], kRows))->guaranteed->interval.lower;
    };
    return ExactMisses(
               {{2, kRows}, {2, kRows}, [](KindChances p, KindChances) { return p[0]; }, true},
               [&](KindCounts a, KindCounts b) { return std::max(lower_end(a), lower_end(b)); })
        .Worst();
  };
  EXPECT_LE(worst_miss(2), 0.05);
  EXPECT_GT(worst_miss(1), 0.05);
}

}  // namespace
}  // namespace rankbound
