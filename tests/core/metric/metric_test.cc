#include <gtest/gtest.h>

#include <cmath>

#include "core/metric/auc.h"
#include "core/metric/rank_statistic.h"
#include "core/metric/roc.h"
#include "tests/support/helpers.h"
#include "tests/support/populations.h"

namespace rankbound {
namespace {

using Scores = std::vector<double>;

Phi PhiOf(std::string_view spec) { return Phi::Parse(spec).value(); }

TEST(AucTest, AgreesWithListingThePairs) {
  Random random(1);
  Scores positives(40);
  Scores negatives(70);
  for (double& score : positives) score = 3 + random.Below(25);
  for (double& score : negatives) score = random.Below(20);
  Scores placements;
  double ties = 0;
  for (const double x : positives) {
    placements.push_back(0);
    for (const double y : negatives) {
      placements.back() += ((x > y) + 0.5 * (x == y)) / 70;
      ties += x == y;
    }
  }
  double mean = 0;
  double square = 0;
  for (const double placement : placements) {
    mean += placement / 40;
    square += placement * placement / 40;
  }
  const ScoreSample sample = SampleOf(positives, negatives);
  const PairMoments moments = PairMomentsOf(sample);
  EXPECT_NEAR(moments.auc, mean, 1e-14);
  EXPECT_NEAR(moments.positive_spread, square - mean * mean, 1e-14);
  EXPECT_NEAR(moments.tied_share, ties / 2800, 1e-14);
  EXPECT_NEAR(PartialAuc(RocOf(sample), 0, 1), mean, 1e-14);
  EXPECT_NEAR(Auc(sample.WithTiesBroken(true)), mean + ties / 5600, 1e-14);
  EXPECT_NEAR(Auc(sample.WithTiesBroken(false)), mean - ties / 5600, 1e-14);
}

TEST(AucTest, SurvivesFarMorePairsThanAnIntegerHolds) {
  Work work;
  const auto sample = ScoreSample::FromCounts(Scores{1, 2, 2, 3}, std::vector<uint8_t>{0, 0, 1, 1},
                                              Scores{3e14, 1e14, 2e14, 2e14}, work);
  EXPECT_DOUBLE_EQ(Auc(*sample), 15.0 / 16);
  EXPECT_EQ(sample->positive_count(), 400'000'000'000'000);
  EXPECT_NEAR(RankStatistic(*sample, Phi()), 0.25 + 0.5 * 15 / 16, 1e-12);
}

TEST(RocTest, ReadsASmallCurveAsWorkedOutOnPaper) {
  // (0, 0), (0, 1/4), (1/4, 3/4), (3/4, 3/4), (3/4, 1), (1, 1).
  const ScoreSample sample = SampleOf(Scores{9, 7, 7, 2}, Scores{7, 5, 4, 1});
  const RocCurve curve = RocOf(sample);
  EXPECT_DOUBLE_EQ(TprAt(curve, 0), 0.25);
  EXPECT_DOUBLE_EQ(TprAt(curve, 0.125), 0.5);
  EXPECT_DOUBLE_EQ(TprAt(curve, 0.75), 1);
  EXPECT_DOUBLE_EQ(PartialAuc(curve, 0.125, 0.5), 0.125 * 0.625 + 0.25 * 0.75);
  EXPECT_EQ(LastPointWithin(curve, 0.2).threshold, 9);
  EXPECT_EQ(LastPointWithin(curve, 0.6).threshold, 7);
  EXPECT_EQ(KsPoint(curve).threshold, 7);
  EXPECT_DOUBLE_EQ(AveragePrecision(sample), (1 + 2 * 0.75 + 4.0 / 7) / 4);
  EXPECT_DOUBLE_EQ(StandardizedPartialAuc((0.3 * 0.3 - 0.1 * 0.1) / 2, 0.1, 0.3), 0.5);
  EXPECT_DOUBLE_EQ(StandardizedPartialAuc(0.2, 0.1, 0.3), 1);
}

TEST(RocTest, ThinningKeepsTheEndsAndTheShape) {
  Random random(2);
  const RocCurve curve = RocOf(Draw(RareMisses(0.3), 3000, 3000, random));
  for (const size_t most : {2, 3, 100}) EXPECT_LE(Thinned(curve, most).size(), most);
  const RocCurve thin = Thinned(curve, 100);
  EXPECT_EQ(thin.back().fpr + thin.back().tpr, 2);
  EXPECT_NEAR(PartialAuc(thin, 0, 1), PartialAuc(curve, 0, 1), 1e-3);
}

TEST(RankStatisticTest, MatchesValuesComputedElsewhere) {
  const ScoreSample sample = SampleOf(Scores{2, 2.2, 0.3}, Scores{0, 0.6, 0.2, 1.2});
  EXPECT_NEAR(RankStatistic(sample, PhiOf("mww")), 0.6666666667, 1e-10);
  EXPECT_NEAR(RankStatistic(sample, PhiOf("poly:3")), 0.3815104167, 1e-10);
  EXPECT_NEAR(RankStatistic(sample, PhiOf("best:0.8")), 0.2916666667, 1e-10);
}

TEST(RankStatisticTest, GivesAConstantScorerTheMeanOfPhi) {
  const ScoreSample sample = SampleOf(Scores{1}, Scores{1, 1});
  EXPECT_DOUBLE_EQ(RankStatistic(sample, PhiOf("poly:2")), (1 + 4 + 9) / 48.0);
  EXPECT_DOUBLE_EQ(RankStatisticOfCurve(RocOf(sample), 1.0 / 3, PhiOf("poly:2")), 1.0 / 3);
}

TEST(RankStatisticTest, FromTheCurveAgreesWithTheRanks) {
  Random random(3);
  for (const Population& population : HardPopulations()) {
    const ScoreSample sample = Draw(population, 2000, 6000, random);
    const RocCurve curve = RocOf(sample);
    EXPECT_NEAR(RankStatisticOfCurve(curve, 0.25, Phi()), 0.125 + 0.75 * Auc(sample), 1e-12);
    for (const char* spec : {"poly:3", "poly:0.5", "best:0.9", "table:0.2=0,0.7=0.1,0.9=1"}) {
      EXPECT_NEAR(RankStatisticOfCurve(curve, 0.25, PhiOf(spec)),
                  RankStatistic(sample, PhiOf(spec)), 1e-3);
    }
  }
}

TEST(PhiTest, ReadsItsOwnSpecAndHasTheRightSlope) {
  for (const char* spec : {"mww", "polynomial:2.5", "best:0.3", "table:0=-1,0.5=0,1=3"}) {
    const Phi phi = PhiOf(spec);
    EXPECT_EQ(phi.spec(), spec);
    EXPECT_NEAR(phi.Slope(0.6), (phi.Value(0.600001) - phi.Value(0.599999)) / 2e-6, 1e-6);
  }
  EXPECT_EQ(PhiOf("TABLE:-1,0,3").spec(), "table:0=-1,0.5=0,1=3");
}

TEST(PhiTest, RefusesWhatIsNoRisingFunction) {
  EXPECT_THAT(Phi::Parse("cubic"), IsRefused("use mww"));
  EXPECT_THAT(Phi::Parse("poly"), IsRefused("exponent"));
  EXPECT_THAT(Phi::Parse("poly:nan"), IsRefused("exponent"));
  EXPECT_THAT(Phi::Parse("best:1"), IsRefused("below 1"));
  EXPECT_THAT(Phi::Parse("table:1"), IsRefused("points"));
  EXPECT_THAT(Phi::Parse("table:0=1,1=0"), IsRefused("must not fall"));
  EXPECT_THAT(Phi::Parse("table:0=0,2=1"), IsRefused("from 0 to 1"));
}

}  // namespace
}  // namespace rankbound
