#include <gtest/gtest.h>

#include "core/interval/delong.h"
#include "core/interval/guaranteed.h"
#include "core/interval/influence.h"
#include "core/interval/subject_interval.h"
#include "tests/support/helpers.h"
#include "tests/support/populations.h"

namespace rankbound {
namespace {

constexpr double kSubjectAuc = 0.75;

// 120 subjects, each of which repeats one score of a class 1 to 20 times.
struct RepeatedRows {
  RepeatedRows(double share_with_both, Random& random) {
    const Population population = Binormal(kSubjectAuc);
    for (int subject = 0; subject < 120; ++subject) {
      const uint64_t id = random.Next();
      const bool has_both = random.Uniform() < share_with_both;
      for (const bool positive : {false, true}) {
        if (!has_both && positive != subject % 2) continue;
        const size_t rows = 1 + random.Below(20);
        scores.insert(scores.end(), rows,
                      (positive ? population.positive : population.negative)(random));
        labels.insert(labels.end(), rows, positive);
        ids.insert(ids.end(), rows, id);
      }
    }
  }

  std::vector<double> scores;
  std::vector<uint8_t> labels;
  std::vector<uint64_t> ids;
};

Coverage SubjectCoverage(double share_with_both, double narrowing) {
  return MeasureCoverage(kSubjectAuc, 250, [&](Random& random) {
    const RepeatedRows rows(share_with_both, random);
    Work work;
    const Interval interval =
        SubjectInterval(rows.scores, rows.labels, *Subjects::Group(rows.ids, rows.labels, work),
                        FivePercent(), Sides::kBoth, work)
            ->interval;
    return Narrowed(interval, (interval.lower + interval.upper) / 2, narrowing);
  });
}

TEST(SubjectCoverageTest, HoldsIsNotTooWideAndRejectsANarrowedCopy) {
  for (const double share_with_both : {0.0, 0.4}) {
    const Coverage coverage = SubjectCoverage(share_with_both, 1);
    EXPECT_TRUE(coverage.IsWithin(0.025));
    EXPECT_LE(coverage.mean_width, 0.29);
    EXPECT_FALSE(SubjectCoverage(share_with_both, 0.45).IsWithin(0.025));
  }
}

TEST(SubjectCoverageTest, TreatingRowsAsIndependentFails) {
  const Coverage coverage = MeasureCoverage(kSubjectAuc, 100, [](Random& random) {
    const RepeatedRows rows(0, random);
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
      RepeatedRows rows(0.4, random);
      Work work;
      const Subjects subjects = *Subjects::Group(rows.ids, rows.labels, work);
      // Keeping one row of each run leaves independent rows with unequal weights.
      std::vector<double> weights(rows.scores.size());
      for (size_t row = 0; row < weights.size(); ++row) {
        if (row == 0 || rows.scores[row] != rows.scores[row - 1]) weights[row] = random.Uniform();
      }
      const RowDesign design = by_subject ? RowDesign{.labels = rows.labels, .subjects = &subjects}
                                          : RowDesign{.labels = rows.labels, .weights = weights};
      return NormalInterval(
          Auc(*Tally::FromWeights(rows.scores, rows.labels, design.masses(), work)),
          *StandardErrorOfGaps(PlacementGaps(rows.scores, design), design), FivePercent(),
          Sides::kBoth);
    });
    EXPECT_NEAR(coverage.miss_rate(), 0.055, 0.025) << by_subject;
  }
}

}  // namespace
}  // namespace rankbound
