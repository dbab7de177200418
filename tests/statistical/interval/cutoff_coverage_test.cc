// Thresholds that the rows choose, on populations whose true rates are known at every threshold.

#include <gtest/gtest.h>

#include "core/base/distributions.h"
#include "core/figure/cutoff_choice.h"
#include "tests/support/helpers.h"
#include "tests/support/populations.h"

namespace rankbound {
namespace {

enum class SampleKind { kPlain, kStratified, kSubjects, kCappedSubjects };

// 30% of the units are positive, and their normal scores are `shift` higher. A stratified sample
// keeps a third of the rows below 0. A subject repeats one row up to three times.
struct CutoffRows {
  CutoffRows(SampleKind kind, int units, double shift, Random& random) {
    const bool has_subjects = kind >= SampleKind::kSubjects;
    std::vector<double> weights;
    std::vector<uint64_t> ids;
    for (int unit = 0; unit < units;) {
      const bool positive = random.Uniform() < kPrevalence;
      const double score = random.Normal() + shift * positive;
      const double weight = kind == SampleKind::kStratified && score < 0 ? 3 : 1;
      if (random.Uniform() * weight > 1) continue;
      const size_t rows = has_subjects ? 1 + random.Below(3) : 1;
      scores.insert(scores.end(), rows, score);
      labels.insert(labels.end(), rows, positive);
      ids.insert(ids.end(), rows, unit++);
      if (kind == SampleKind::kStratified) weights.push_back(weight);
    }
    if (has_subjects) subjects = *Subjects::Group(ids, labels, work);
    const Subjects* grouped = subjects ? &*subjects : nullptr;
    WeightingOptions caps;
    if (kind == SampleKind::kStratified) caps.max_weight = 3;
    if (kind == SampleKind::kCappedSubjects) caps.max_subject_rows = 3;
    const Weighting weighting = *Weighting::Of(labels, weights, grouped, caps);
    masses = weighting.Masses(labels, weights, grouped);
    scorer = *ScorerEstimate::Of(
        scores, {.labels = labels, .weights = masses, .subjects = grouped, .weighting = weighting},
        work);
    rates = *ClassRates::Of(*scorer, std::nullopt, work);
  }

  static constexpr double kPrevalence = 0.3;
  Work work;
  std::vector<double> scores;
  std::vector<uint8_t> labels;
  std::vector<double> masses;
  std::optional<Subjects> subjects;
  std::optional<ScorerEstimate> scorer;
  std::optional<ClassRates> rates;
};

double TrueMeasure(CutoffTarget::Measure measure, double threshold, double shift) {
  const double sensitivity = NormalCdf(shift - threshold);
  if (measure == CutoffTarget::Measure::kSensitivity) return sensitivity;
  if (measure == CutoffTarget::Measure::kSpecificity) return NormalCdf(threshold);
  return PrecisionOf(sensitivity, NormalCdf(-threshold), CutoffRows::kPrevalence);
}

const Figure& EstimateOf(CutoffTarget::Measure measure, const Cutoff& cutoff) {
  if (measure == CutoffTarget::Measure::kSensitivity) return cutoff.sensitivity;
  return measure == CutoffTarget::Measure::kSpecificity ? cutoff.specificity
                                                        : cutoff.precision.value();
}

using enum CutoffTarget::Measure;
constexpr std::array kSampleKinds = {SampleKind::kPlain, SampleKind::kStratified,
                                     SampleKind::kSubjects, SampleKind::kCappedSubjects};

// An interval from the target's excess over the truth up, so that a miss is an interval above 0.
Coverage CoverageOfTarget(SampleKind kind, CutoffTarget target, double shift, Delta delta,
                          int trials) {
  return MeasureCoverage(0, trials, [&](Random& random) {
    const CutoffRows rows(kind, 400, shift, random);
    const std::optional<Cutoff> cutoff = ChooseCutoff(rows.rates.value(), target, delta);
    return Interval{
        cutoff ? target.at_least - TrueMeasure(target.measure, cutoff->threshold, shift) : -1, 1};
  });
}

TEST(CutoffCoverageTest, AChosenRateReachesItsTargetAndWouldNotWithLessMargin) {
  const Delta with_half_the_margin = *Delta::FromValue(NormalCdf(-1.645 / 2));
  for (const SampleKind kind : kSampleKinds) {
    for (const auto measure : {kSensitivity, kSpecificity}) {
      EXPECT_TRUE(CoverageOfTarget(kind, {measure, 0.7}, 1.2, FivePercent(), 1500).IsWithin(0.05));
      // A bet's margin is not a normal quantile's. ExactSubjectTest narrows that bound.
      if (kind == SampleKind::kSubjects) continue;
      EXPECT_FALSE(
          CoverageOfTarget(kind, {measure, 0.7}, 1.2, with_half_the_margin, 1500).IsWithin(0.05));
    }
  }
}

TEST(CutoffCoverageTest, NoThresholdGivesAUselessScorerAPrecisionAboveThePrevalence) {
  const CutoffTarget target = {kPrecision, CutoffRows::kPrevalence + 1e-6};
  for (const SampleKind kind : kSampleKinds) {
    EXPECT_TRUE(
        CoverageOfTarget(kind, target, 0, FivePercent(), kind == SampleKind::kPlain ? 2000 : 40)
            .IsWithin(0.05));
  }
  EXPECT_FALSE(
      CoverageOfTarget(SampleKind::kPlain, target, 0, *Delta::FromValue(0.7), 2000).IsWithin(0.05));
}

TEST(CutoffCoverageTest, TheOtherFiguresHoldAtAChosenThreshold) {
  for (const SampleKind kind : kSampleKinds) {
    for (const auto& [chosen, bounded] : {std::pair{kSpecificity, kSensitivity},
                                          {kSensitivity, kPrecision},
                                          {kPrecision, kSpecificity}}) {
      const auto coverage = [&, target = CutoffTarget{chosen, 0.55},
                             measure = bounded](double narrowing) {
        return MeasureCoverage(0, 60, [&](Random& random) {
          const CutoffRows rows(kind, 1500, 2, random);
          const Cutoff cutoff = ChooseCutoff(rows.rates.value(), target, FivePercent()).value();
          const Figure& estimate = EstimateOf(measure, cutoff);
          const Interval ends = Narrowed(estimate.guaranteed(FivePercent(), Sides::kBoth)->interval,
                                         estimate.value, narrowing);
          const double truth = TrueMeasure(measure, cutoff.threshold, 2);
          return Interval{ends.lower - truth, ends.upper - truth};
        });
      };
      const Coverage honest = coverage(1);
      EXPECT_TRUE(honest.IsWithin(0.025));
      EXPECT_LT(honest.mean_width, 0.25);
      EXPECT_FALSE(coverage(0.1).IsWithin(0.025));
    }
  }
}

// The rows pick the threshold at which the bound lies highest above the truth.
TEST(CutoffCoverageTest, AChainedBoundSurvivesTheWorstChoiceAndAPlainOneDoesNot) {
  const auto coverage = [](Interval (ShareSample::*bound)(Delta, Sides) const) {
    constexpr int kRows = 60;
    std::vector<double> ends;
    for (int hits = 1; hits <= kRows; ++hits) {
      ends.push_back(
          (ShareSample::OfTrials(hits, kRows).*bound)(FivePercent(), Sides::kLower).lower);
    }
    return MeasureCoverage(0, 4000, [&](Random& random) {
      std::vector<double> true_shares(kRows);
      for (double& share : true_shares) share = random.Uniform();
      std::sort(true_shares.begin(), true_shares.end());
      Interval excess{-1, 1};
      for (int row = 0; row < kRows; ++row)
        excess.lower = std::max(excess.lower, ends[row] - true_shares[row]);
      return excess;
    });
  };
  EXPECT_TRUE(coverage(&ShareSample::GuaranteedAlongAChain).IsWithin(0.05));
  EXPECT_FALSE(coverage(&ShareSample::Guaranteed).IsWithin(0.05));
}

}  // namespace
}  // namespace rankbound
