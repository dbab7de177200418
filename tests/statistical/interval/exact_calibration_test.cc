// The exact chance of a miss for observed over expected, the bins of a calibration table, net
// benefit and likelihood ratios; and how wide they are.

#include <array>
#include <cmath>
#include <numeric>

#include "core/base/distributions.h"
#include "core/base/random.h"
#include "core/figure/observed_rates.h"
#include "core/figure/question.h"
#include "core/figure/registry.h"
#include "core/interval/share_sample.h"
#include "tests/statistical/interval/worst_misses.h"

namespace rankbound {
namespace {

using FourKinds = std::array<double, 4>;

// Two kinds of negative and then two of positive.
constexpr FourKinds kRisks = {0.05, 1, 0.35, 0.01};
constexpr FourKinds kOtherRisks = {0.4, 0.1, 0.1, 0.9};
constexpr std::array<uint8_t, 4> kOutcomes = {0, 0, 1, 1};

FourKinds Joined(auto first, auto second, double of_first = 1, double of_second = 1) {
  if (first.size() == 4) return {1.0 * first[0], 1.0 * first[1], 1.0 * first[2], 1.0 * first[3]};
  return {of_first * first[0], of_first * first[1], of_second * second[0], of_second * second[1]};
}

// The upper end is negated, so that either is a lower bound. Both are cut to a finite range.
double SignedEnd(const absl::StatusOr<Figure>& figure, double sign, Delta delta) {
  constexpr double kFar = 1e9;
  if (!figure.ok()) return -kFar;
  const Interval ends =
      figure->guaranteed(delta, sign > 0 ? Sides::kLower : Sides::kUpper)->interval;
  return sign > 0 ? ends.lower : -std::min(ends.upper, kFar);
}

double EndOfKind(std::string_view id, bool is_paired, const FourKinds& counts,
                 const FigureTerms& terms, double sign, Delta delta) {
  Work work;
  const RowDesign design{.labels = kOutcomes, .counts = counts};
  const absl::StatusOr<ScorerEstimate> own = ScorerEstimate::Of(kRisks, design, work);
  if (!own.ok()) return SignedEnd(own.status(), sign, delta);
  const ScorerEstimate rival = ScorerEstimate::Of(kOtherRisks, design, work).value();
  Scorer a(*own, work);
  Scorer b(rival, work);
  return SignedEnd(
      is_paired ? KindOf(id).Difference(a, terms, b, terms, delta) : KindOf(id).Measure(a, terms),
      sign, delta);
}

void ExpectThatItHolds(std::string_view id, bool is_paired, std::optional<double> prevalence,
                       const std::function<double(const FourKinds& chances)>& truth) {
  const FigureTerms terms{.threshold = 0.3, .risk = 0.3, .prevalence = prevalence};
  for (const double sign : {1, -1}) {
    WorstMisses misses(0.05);
    for (const int rows : {4, prevalence ? 80 : 16}) {
      const auto signed_truth = [&](KindChances first, KindChances second) {
        const double pi = prevalence.value_or(0);
        return sign * std::min(truth(Joined(first, second, 1 - pi, pi)), 1e8);
      };
      using Side = FinitePopulations::Side;
      misses.Add({{prevalence ? Side{2, rows} : Side{4, rows},
                   prevalence ? Side{2, rows} : Side{1, 1}, signed_truth},
                  [&](KindCounts first, KindCounts second) {
                    return EndOfKind(id, is_paired, Joined(first, second), terms, sign,
                                     misses.delta());
                  }});
    }
    misses.ExpectThatOnlyTheHonestBoundHolds(
        fmt::format("{}_{}_{}_{}", id, is_paired, prevalence.has_value(), sign));
  }
}

TEST(ExactCalibrationTest, OfObservedOverExpected) {
  const auto ratio = [](const FourKinds& p) {
    return (p[2] + p[3]) / std::inner_product(p.begin(), p.end(), kRisks.begin(), 0.0);
  };
  ExpectThatItHolds("observed_over_expected", false, std::nullopt, ratio);
  ExpectThatItHolds("observed_over_expected", false, 0.3, ratio);
}

TEST(ExactCalibrationTest, OfNetBenefit) {
  constexpr double kOdds = 0.3 / 0.7;
  ExpectThatItHolds("net_benefit", false, std::nullopt,
                    [](const FourKinds& p) { return p[2] - kOdds * p[1]; });
  ExpectThatItHolds("net_benefit_over_all", false, std::nullopt,
                    [](const FourKinds& p) { return kOdds * p[0] - p[3]; });
  ExpectThatItHolds("net_benefit", true, std::nullopt,
                    [](const FourKinds& p) { return p[2] - p[3] + kOdds * (p[0] - p[1]); });
}

TEST(ExactCalibrationTest, OfLikelihoodRatios) {
  ExpectThatItHolds("positive_likelihood_ratio", false, 0.5,
                    [](const FourKinds& p) { return p[2] / (p[1] + 1e-12); });
  ExpectThatItHolds("negative_likelihood_ratio", false, 0.5,
                    [](const FourKinds& p) { return p[3] / (p[0] + 1e-12); });
}

// One row has a chance of its own, which is where Clopper and Pearson's interval can fail.
TEST(ExactCalibrationTest, OfARateWhoseRowsHaveUnequalChances) {
  for (const double delta : {0.05, 0.4}) {
    WorstMisses misses(delta);
    for (const auto& [few, many] : {std::pair{1, 1}, {1, 30}, {5, 10}, {20, 40}}) {
      const auto mean = [few = few, many = many](KindChances p, KindChances q) {
        return (few * p[0] + many * q[0]) / (few + many);
      };
      misses.Add({{{2, few}, {2, many}, mean}, [&, rows = few + many](KindCounts a, KindCounts b) {
                    return ShareSample::OfUnequalTrials(a[0] + b[0], rows).LowerEnd(misses.delta());
                  }});
    }
    misses.ExpectThatOnlyTheHonestBoundHolds();
  }
}

// The first and third kinds are one grade.
TEST(ExactCalibrationTest, OfAGradeAtAStatedPrevalence) {
  constexpr std::array<uint32_t, 4> kGrades = {0, 1, 0, 1};
  const Delta delta = *Delta::FromValue(0.1);
  for (const bool is_ratio : {false, true}) {
    for (const double sign : {1, -1}) {
      const auto truth = [&](KindChances q, KindChances p) {
        const double whole =
            0.8 * q[0] * (is_ratio ? kRisks[0] : 1) + 0.2 * p[0] * (is_ratio ? kRisks[2] : 1);
        return whole > 0 ? sign * 0.2 * p[0] / whole : 0;
      };
      const auto end = [&](KindCounts m, KindCounts n) {
        Work work;
        const FourKinds counts = Joined(m, n);
        const ObservedBins observed =
            ObserveByBin(kRisks, {.labels = kOutcomes, .counts = counts}, kGrades, 0.2, work)
                .value();
        for (const ObservedBin& bin : observed.bins) {
          if (bin.grade == 0) return SignedEnd(is_ratio ? *bin.ratio : bin.rate, sign, delta);
        }
        return -1e9;
      };
      const ExactMisses misses({{2, 60}, {2, 20}, truth}, end);
      EXPECT_LE(misses.Worst(), delta.value());
      // A union of two or three bounds leaves room, so the copy is narrowed by more than a third.
      EXPECT_GT(misses.Worst(0.25), delta.value());
    }
  }
}

TEST(ExactCalibrationTest, AValueAtEitherEndOfARangeIsSeldomMisjudged) {
  constexpr int kRows = 400;
  const Question question{.delta = {*Delta::FromValue(0.05)},
                          .gate = Gate{.threshold = 0.4, .ceiling = 0.6}};
  const auto chance_of = [&](Verdict verdict, double truth, const Question& asked) {
    double chance = 0;
    for (int hits = 0; hits <= kRows; ++hits) {
      const ShareSample sample = ShareSample::OfTrials(hits, kRows);
      const Figure figure{.guaranteed =
                              Promising({}, std::bind_front(&ShareSample::Guaranteed, sample))};
      if (Ask(asked, figure)->judgement->verdict == verdict)
        chance += BinomialTail(kRows, truth, hits) - BinomialTail(kRows, truth, hits + 1);
    }
    return chance;
  };
  for (const double outside : {0.39999, 0.60001})
    EXPECT_NEAR(chance_of(Verdict::kPass, outside, question), 0.04, 0.01);
  EXPECT_GT(chance_of(Verdict::kPass, 0.5, question), 0.97);
  const Question narrow{.delta = question.delta, .gate = Gate{.threshold = 0.5, .ceiling = 0.501}};
  EXPECT_NEAR(chance_of(Verdict::kFail, 0.5, narrow), 0.04, 0.01);
}

TEST(CalibrationWidthTest, IsCloseToTheApproximateOneOnAThousandRows) {
  constexpr int kSamples = 100;
  const Delta delta = *Delta::FromValue(0.05);
  for (const double centre : {-2.8, -1.0}) {
    for (const char* id : {"brier", "net_benefit", "net_benefit_over_all", "observed_over_expected",
                           "positive_likelihood_ratio"}) {
      Random random(1);
      double mean = 0;
      for (int sample = 0; sample < kSamples; ++sample) {
        std::vector<double> risks;
        std::vector<uint8_t> labels;
        while (risks.size() < 1000) {
          risks.push_back(1 / (1 + std::exp(-centre - 1.4 * random.Normal())));
          labels.push_back(random.Uniform() < risks.back());
        }
        Work work;
        const ScorerEstimate estimate = ScorerEstimate::Of(risks, {.labels = labels}, work).value();
        Scorer scorer(estimate, work);
        const Answer answer =
            Ask({{delta}}, *KindOf(id).Measure(scorer, {.threshold = 0.2, .risk = 0.2})).value();
        mean += answer.guaranteed->interval.width() / answer.approximate->bound.interval.width() /
                kSamples;
      }
      RecordProperty(fmt::format("{}_at_{}", id, centre), fmt::format("{:.2f}", mean));
      EXPECT_LE(mean, std::string_view(id).ends_with("ratio") ? 1.35 : 1.15) << id << " " << centre;
    }
  }
}

}  // namespace
}  // namespace rankbound
