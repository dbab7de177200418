// The exact chance of a miss for the pair bets on several AUCs at once: those of several classes,
// of two samples with subjects, and of forward folds.

#include <array>
#include <cmath>
#include <deque>
#include <numeric>
#include <vector>

#include "core/figure/auc.h"
#include "core/figure/class_aucs.h"
#include "core/figure/folds.h"
#include "core/figure/two_samples.h"
#include "tests/statistical/interval/worst_misses.h"
#include "tests/support/subject_rows.h"

namespace rankbound {
namespace {

double LowerEndAt(const Figure::Guaranteed& bound, const WorstMisses& worst) {
  return bound(worst.delta(), Sides::kLower)->interval.lower;
}

// A row of the first two classes ranks all of its pairs well, or all badly. The third class is
// steady.
struct ThreeClasses {
  ThreeClasses(KindCounts first, KindCounts second, double steady_rows) {
    const std::array<std::array<double, 3>, 5> kinds = {
        {{-1, 2, 2}, {1, 0, 0}, {2, -1, 2}, {0, 1, 0}, {0, 0, 1}}};
    counts = {1.0 * first[0], 1.0 * first[1], 1.0 * second[0], 1.0 * second[1], steady_rows};
    for (const auto& kind : kinds) {
      for (size_t c = 0; c < 3; ++c) scores[c].Own().push_back(kind[c]);
    }
  }

  static double Truth(KindChances p, KindChances q) { return (p[1] * q[1] + p[1] + q[1]) / 3; }
  ClassRows rows() const { return {scores, classes, {.labels = labels, .counts = counts}}; }

  std::vector<ScoreColumn> scores{3};
  std::vector<uint32_t> classes = {0, 0, 1, 1, 2};
  std::vector<uint8_t> labels = {1, 1, 0, 0, 0};
  std::vector<double> counts;
};

TEST(ExactCompositeTest, OfSeveralClasses) {
  struct Sizes {
    int first, second, third;
  };
  const auto check = [](std::string_view method, std::vector<Sizes> designs) {
    WorstMisses worst(0.05);
    for (const Sizes& sizes : designs) {
      // A second class with hundreds of rows is steady too.
      const bool is_steady = sizes.second > 100;
      const auto truth = [is_steady](KindChances p, KindChances q) {
        return ThreeClasses::Truth(p, is_steady ? std::array{0.0, 1.0} : q);
      };
      worst.Add(
          {{{2, sizes.first}, {is_steady ? 1 : 2, sizes.second}, truth},
           [&](KindCounts first, KindCounts second) {
             const std::array steady = {0, sizes.second};
             const ThreeClasses sample(first, is_steady ? steady : second, sizes.third);
             Work work;
             const Bound bound =
                 *AucOfClasses(sample.rows(), {}, work)->guaranteed(worst.delta(), Sides::kLower);
             EXPECT_EQ(bound.guarantee.method, method);
             return bound.interval.lower;
           }});
    }
    worst.ExpectThatOnlyTheHonestBoundHolds(method);
  };
  check("multiclass-pair-bet/1",
        {{1, 1, 1}, {4, 9, 3}, {16, 16, 16}, {30, 300, 300}, {120, 400, 400}});
  check("multi-stage/1", {{30, 300'000, 300'000}, {300, 300'000, 300'000}});
}

// A sample of subjects, and all that its AUC refers to.
struct MeasuredSubjects {
  MeasuredSubjects(const SubjectRows& rows, Work& work)
      : subjects(*Subjects::Group(rows.ids, rows.labels, work)),
        masses(rows.ids.size(), 1),
        estimate(*ScorerEstimate::Of(
            rows.scores, {.labels = rows.labels, .weights = masses, .subjects = &subjects}, work)) {
  }

  Subjects subjects;
  std::vector<double> masses;
  ScorerEstimate estimate;
};

double LeastFall(const SubjectRows& a, const SubjectRows& b, const WorstMisses& worst) {
  Work work;
  const MeasuredSubjects first(a, work);
  const MeasuredSubjects second(b, work);
  const auto sample_of = [](const MeasuredSubjects& measured, const SubjectRows& rows) {
    const ScorerEstimate& estimate = measured.estimate;
    return SampleFigure{AucFigure(estimate), estimate.design(), &estimate, rows.ids};
  };
  const auto difference = DifferenceOfSamples(sample_of(first, a), sample_of(second, b),
                                              KindOf("auc"), /*may_overlap=*/false, work);
  return LowerEndAt(difference->figure.guaranteed, worst);
}

// Subjects whose two positives lose to every negative, and then those whose positives win.
SubjectRows LosersAndWinners(int losers, int winners, int negatives) {
  SubjectRows rows;
  for (int subject = 0; subject < losers + winners; ++subject)
    rows.AddSubject(std::vector(2, subject < losers ? 0.0 : 2.0), {});
  for (int subject = 0; subject < negatives; ++subject) rows.AddSubject({}, std::array{1.0});
  return rows;
}

TEST(ExactCompositeTest, OfTwoSamplesOfDifferentSubjects) {
  WorstMisses worst(0.05);
  for (const auto& [n, m] : {std::pair{1, 1}, {5, 8}, {20, 20}, {60, 4}}) {
    worst.Add({{{2, n}, {2, m}, [](KindChances p, KindChances q) { return p[1] - q[1]; }},
               [&](KindCounts a, KindCounts b) {
                 SubjectRows second = LosersAndWinners(b[0], b[1], 5 * (b[0] + b[1]));
                 for (uint64_t& id : second.ids) id += 1'000'000;
                 return LeastFall(LosersAndWinners(a[0], a[1], 5 * (a[0] + a[1])), second, worst);
               }});
  }
  worst.ExpectThatOnlyTheHonestBoundHolds();
}

// A subject wins in one sample just when it loses in the other, which doubles the variance that
// independent samples would have. A third kind wins in both.
TEST(ExactCompositeTest, OfTwoSamplesOfTheSameSubjects) {
  WorstMisses worst(0.05);
  for (const auto& [kinds, subjects] : {std::pair{3, 2}, {3, 18}, {2, 30}, {2, 120}}) {
    worst.Add({{{kinds, subjects}, {1, 1}, [](KindChances p, KindChances) { return p[1] - p[0]; }},
               [&, all = subjects](KindCounts counts, KindCounts) {
                 SubjectRows second = LosersAndWinners(0, all, 5 * all);
                 std::fill_n(second.scores.begin() + 2 * counts[0], 2 * counts[1], 0);
                 return LeastFall(LosersAndWinners(counts[0], all - counts[0], 5 * all), second,
                                  worst);
               }});
  }
  worst.ExpectThatOnlyTheHonestBoundHolds();
}

// Folds whose positives each win or lose against five times as many negatives.
double ForwardEnd(std::span<const std::array<int, 2>> folds, Delta delta) {
  const std::vector<double> scores = {0, 2, 1};
  const std::vector<uint8_t> labels = {1, 1, 0};
  std::deque<std::vector<double>> counts;
  std::vector<std::optional<PairsRecipe>> recipes;
  for (const auto& [losers, winners] : folds) {
    counts.push_back({1.0 * losers, 1.0 * winners, 5.0 * (losers + winners)});
    recipes.push_back(RecipeOfScorers({.labels = labels, .counts = counts.back()}, scores));
  }
  Work work;
  return BetOnForwardFolds(recipes, work)(delta, Sides::kLower)->interval.lower;
}

// The second fold's model is chosen after the first fold has been seen. For each outcome of the
// first, it is given the true AUC that makes a miss most likely, and so is the first model.
double WorstForwardMiss(int first_rows, int second_rows, Delta delta, double narrowing) {
  const auto chance = [](int rows, int wins, double p) {
    return std::exp(std::lgamma(rows + 1) - std::lgamma(wins + 1) - std::lgamma(rows - wins + 1)) *
           std::pow(p, wins) * std::pow(1 - p, rows - wins);
  };
  std::vector<std::vector<double>> ends(first_rows + 1);
  for (int i = 0; i <= first_rows; ++i) {
    for (int j = 0; j <= second_rows; ++j) {
      const std::array<std::array<int, 2>, 2> folds = {{{first_rows - i, i}, {second_rows - j, j}}};
      const double seen = (1.0 * i / first_rows + 1.0 * j / second_rows) / 2;
      ends[i].push_back(seen - narrowing * (seen - ForwardEnd(folds, delta)));
    }
  }
  double worst = 0;
  for (double first = 0; first < 1; first += 0.005) {
    double miss = 0;
    for (int i = 0; i <= first_rows; ++i) {
      double most = 0;
      // The worst second AUC lies just short of making some outcome a miss.
      for (const double end : ends[i]) {
        const double second = std::min(1.0, 2 * end - first - 1e-9);
        double tail = 0;
        for (int j = 0; j <= second_rows && second >= 0; ++j) {
          if (ends[i][j] > (first + second) / 2) tail += chance(second_rows, j, second);
        }
        most = std::max(most, tail);
      }
      miss += chance(first_rows, i, first) * most;
    }
    worst = std::max(worst, miss);
  }
  return worst;
}

TEST(ExactCompositeTest, OfForwardFoldsWhoseLaterModelIsChosenAgainstTheBound) {
  const Delta delta = *Delta::FromValue(0.05);
  double honest = 0;
  for (const auto& [first, second] : {std::pair{1, 1}, {3, 10}, {12, 4}, {16, 16}})
    honest = std::max(honest, WorstForwardMiss(first, second, delta, 1));
  EXPECT_LE(honest, delta.value());
  RecordProperty("worst_miss", fmt::format("{:.4f}", honest));
  EXPECT_GT(WorstForwardMiss(16, 16, delta, 2.0 / 3), delta.value());
}

// A positive is ranked well by the first scorer only, or by the second only.
TEST(ExactCompositeTest, OfADifferenceOverForwardFolds) {
  const std::vector<double> a = {0, 2, 1};
  const std::vector<double> b = {2, 0, 1};
  const std::vector<uint8_t> labels = {1, 1, 0};
  WorstMisses worst(0.05);
  for (const auto& [n, m] : {std::pair{2, 3}, {14, 14}, {40, 2}}) {
    worst.Add({{{2, n}, {2, m}, [](KindChances p, KindChances q) { return p[1] + q[1] - 1; }},
               [&](KindCounts first, KindCounts second) {
                 const std::array<double, 3> counts[] = {
                     {1.0 * first[0], 1.0 * first[1], 5.0 * (first[0] + first[1])},
                     {1.0 * second[0], 1.0 * second[1], 5.0 * (second[0] + second[1])}};
                 const std::array recipes = {
                     RecipeOfScorers({.labels = labels, .counts = counts[0]}, a, b),
                     RecipeOfScorers({.labels = labels, .counts = counts[1]}, a, b)};
                 Work work;
                 return LowerEndAt(BetOnForwardFolds(recipes, work), worst);
               }});
  }
  worst.ExpectThatOnlyTheHonestBoundHolds();
}

}  // namespace
}  // namespace rankbound
