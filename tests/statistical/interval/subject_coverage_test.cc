#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "core/base/distributions.h"
#include "core/interval/delong.h"
#include "core/interval/guaranteed.h"
#include "tests/support/helpers.h"
#include "tests/support/populations.h"
#include "tests/support/subject_rows.h"

namespace rankbound {
namespace {

constexpr double kSubjectAuc = 0.75;

// Half of the subjects are positive. Each repeats one score 1 to `most_rows` times.
SubjectRows RepeatedRows(const Population& population, int subjects, int most_rows,
                         Random& random) {
  SubjectRows rows;
  for (int subject = 0; subject < subjects; ++subject) {
    const bool positive = random.Below(2) == 0;
    const std::vector<double> scores(
        1 + random.Below(most_rows),
        (positive ? population.positive : population.negative)(random));
    const std::vector<double> none;
    rows.AddSubject(positive ? scores : none, positive ? none : scores);
  }
  return rows;
}

TEST(SubjectCoverageTest, HoldsOnHardPopulations) {
  for (const Population& population : HardPopulations()) {
    for (const WeightingOptions& options :
         {WeightingOptions{}, {.subjects_weigh_equally = true}, {.max_subject_rows = 20}}) {
      const Coverage coverage = MeasureCoverage(population.auc, 100, [&](Random& random) {
        return RepeatedRows(population, 120, 20, random)
            .Guaranteed(options, FivePercent(), Sides::kBoth);
      });
      EXPECT_TRUE(coverage.IsWithin(0.025)) << population.name;
    }
  }
}

TEST(SubjectCoverageTest, IsNotTooWideAndRejectsANarrowedCopy) {
  for (const WeightingOptions& options : {WeightingOptions{}, {.subjects_weigh_equally = true}}) {
    const auto coverage = [&](double narrowing) {
      return MeasureCoverage(0.5, 1000, [&](Random& random) {
        const Interval interval = RepeatedRows(AllOrNothing(0.5), 200, 2, random)
                                      .Guaranteed(options, FivePercent(), Sides::kBoth);
        return Narrowed(interval, (interval.lower + interval.upper) / 2, narrowing);
      });
    };
    const Coverage honest = coverage(1);
    EXPECT_TRUE(honest.IsWithin(0.025));
    EXPECT_LE(honest.mean_width, 0.31);
    EXPECT_FALSE(coverage(0.5).IsWithin(0.025));
  }
}

enum class PositiveRows { kAll, kTheLast, kEachByChance };

// Subjects have a geometric number of rows, 5 on average and 30 at most, and half of a score's
// variance is its subject's.
SubjectRows GeometricSubjects(PositiveRows which, Random& random) {
  const double shift = std::numbers::sqrt2 * NormalQuantile(0.8);
  SubjectRows rows;
  for (int subject = 0; subject < 800; ++subject) {
    int size = 1;
    while (size < 30 && random.Below(5) != 0) ++size;
    const bool is_positive = random.Uniform() < 0.15;
    const double level = random.Normal();
    std::vector<double> scores[2];
    for (int row = 1; row <= size; ++row) {
      const bool positive = which == PositiveRows::kEachByChance
                                ? random.Uniform() < 0.15
                                : is_positive && (which == PositiveRows::kAll || row == size);
      scores[positive].push_back((level + random.Normal()) / std::numbers::sqrt2 +
                                 shift * positive);
    }
    rows.AddSubject(scores[1], scores[0]);
  }
  return rows;
}

// --gtest_output=xml shows the figures.
TEST(SubjectCoverageTest, StaysNearTheApproximateWidthWhereSubjectsDifferInSize) {
  constexpr int kSamples = 20;
  for (const auto& [which, ceiling] : {std::pair{PositiveRows::kAll, 2.2},
                                       {PositiveRows::kTheLast, 1.65},
                                       {PositiveRows::kEachByChance, 2.5}}) {
    Random random(1);
    double mean = 0;
    double largest = 0;
    for (int sample = 0; sample < kSamples; ++sample) {
      const SubjectRows rows = GeometricSubjects(which, random);
      const double ratio =
          rows.Guaranteed({}, FivePercent(), Sides::kBoth).width() / rows.Approximate().width();
      mean += ratio / kSamples;
      largest = std::max(largest, ratio);
    }
    EXPECT_LE(mean, ceiling);
    RecordProperty(fmt::format("width_under_{}", ceiling),
                   fmt::format("mean {:.2f}, largest {:.2f}", mean, largest));
  }
}

// Near an AUC of 1 a stake that suits the common class would ruin the rare one.
TEST(SubjectCoverageTest, AFewRepeatedSubjectsCostLittleWhereTheAucIsHigh) {
  Random random(1);
  SubjectRows rows;
  const Population population = Binormal(0.99);
  for (int subject = 0; subject < 3000; ++subject) {
    const bool positive = subject % 20 == 0;
    std::vector<double> scores[2];
    for (int row = 0; row <= (subject < 150); ++row)
      scores[positive].push_back((positive ? population.positive : population.negative)(random));
    rows.AddSubject(scores[1], scores[0]);
  }
  Work work;
  const ScoreSample sample = *ScoreSample::FromLabels(rows.scores, rows.labels, work);
  EXPECT_GT(rows.Guaranteed({}, FivePercent(), Sides::kLower).lower,
            GuaranteedInterval(sample, FivePercent(), Sides::kLower).interval.lower - 0.02);
}

TEST(SubjectCoverageTest, TreatingRowsAsIndependentFails) {
  const Coverage coverage = MeasureCoverage(kSubjectAuc, 100, [](Random& random) {
    const SubjectRows rows = RepeatedRows(Binormal(kSubjectAuc), 120, 20, random);
    Work work;
    return GuaranteedInterval(*ScoreSample::FromLabels(rows.scores, rows.labels, work),
                              FivePercent(), Sides::kBoth)
        .interval;
  });
  EXPECT_FALSE(coverage.IsWithin(0.025));
}

TEST(SubjectCoverageTest, TheApproximateIntervalsAreAboutNominal) {
  for (const bool by_subject : {false, true}) {
    const Coverage coverage = MeasureCoverage(kSubjectAuc, 1000, [&](Random& random) {
      const SubjectRows rows =
          RepeatedRows(Binormal(kSubjectAuc), 170, by_subject ? 20 : 1, random);
      if (by_subject) return rows.Approximate();
      std::vector<double> weights(rows.scores.size());
      for (double& weight : weights) weight = random.Uniform();
      const RowDesign design{.labels = rows.labels, .weights = weights};
      Work work;
      return NormalInterval(Auc(*Tally::FromWeights(rows.scores, rows.labels, weights, work)),
                            *StandardErrorOfGaps(PlacementGaps(rows.scores, design), design),
                            FivePercent(), Sides::kBoth);
    });
    EXPECT_NEAR(coverage.miss_rate(), 0.055, 0.025) << by_subject;
  }
}

}  // namespace
}  // namespace rankbound
