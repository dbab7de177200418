#include <gtest/gtest.h>

#include <cmath>

#include "core/base/distributions.h"
#include "core/certify/rademacher.h"
#include "core/metric/rank_statistic.h"
#include "tests/support/examples.h"
#include "tests/support/helpers.h"
#include "tests/support/populations.h"

namespace rankbound {
namespace {

const Settings kRawLinearSvm = {.scaling = Scaling::kNone, .regularization = 1e-3};

// Records how far each of several bounds is above the truth, and the same for a copy narrowed
// towards the figure that the rows show.
class Overshoots {
 public:
  void Add(double bound, double shown, double truth) {
    ++honest_.trials;
    ++narrowed_.trials;
    honest_.too_high += bound > truth;
    narrowed_.too_high += shown + (bound - shown) * narrowing_ > truth;
    gap_ += truth - bound;
  }
  explicit Overshoots(double narrowing) : narrowing_(narrowing) {}

  bool covers() const { return honest_.IsWithin(0.05); }
  bool narrowed_copy_covers() const { return narrowed_.IsWithin(0.05); }
  double mean_gap() const { return gap_ / honest_.trials; }

 private:
  double narrowing_;
  Coverage honest_;
  Coverage narrowed_;
  double gap_ = 0;
};

// The model is fixed, so that its true AUC is known and many trials are quick.
void AddCertificateOf(const Examples& examples, double truth, Overshoots& overshoots) {
  Work work;
  CertificatePlan plan = {.holdout_share = 0.5};
  if (!examples.weights.empty()) plan.weighting = {.max_weight = 3, .max_positive_weight = 1};
  const Certificate certificate = Certify(LinearModel({1}), examples, nullptr, plan, work).value();
  overshoots.Add(certificate.bound.auc_lower_bound, certificate.auc, truth);
}

TEST(WeightedCertificateTest, ItCoversThePopulationThatTheSampleFlatters) {
  Overshoots weighted(0.3);
  Overshoots unweighted(0);
  for (int trial = 0; trial < 200; ++trial) {
    Random random(trial);
    Examples examples{.columns = {NumberColumn("x0", {})}};
    // Negatives that score above 0 are kept one time in three.
    for (int row = 0; row < 900; ++row) {
      const bool positive = row < 300;
      const double score = random.Normal() + positive;
      const double weight = !positive && score > 0 ? 3 : 1;
      if (random.Uniform() * weight > 1) continue;
      examples.columns[0].numbers.push_back(score);
      examples.is_positive.push_back(positive);
      examples.weights.push_back(weight);
    }
    AddCertificateOf(examples, NormalCdf(std::sqrt(0.5)), weighted);
    examples.weights.clear();
    if (trial < 40) AddCertificateOf(examples, NormalCdf(std::sqrt(0.5)), unweighted);
  }
  EXPECT_TRUE(weighted.covers());
  EXPECT_FALSE(weighted.narrowed_copy_covers());
  EXPECT_LT(weighted.mean_gap(), 0.09);
  EXPECT_FALSE(unweighted.covers());
}

TEST(TimeCertificateTest, ItCoversTheRowsAfterTheCutOffWhenTimesTieAndTheModelDecays) {
  Overshoots overshoots(0.3);
  for (int trial = 0; trial < 400; ++trial) {
    Random random(trial);
    Examples examples{.columns = {NumberColumn("x0", {})}};
    // The middle one of three days holds the cut-off, so only the last is held out.
    for (int row = 0; row < 900; ++row) {
      const double day = examples.times.emplace_back(random.Below(3));
      const bool positive = examples.is_positive.emplace_back(random.Below(2)) != 0;
      examples.columns[0].numbers.push_back(random.Normal() + (positive ? 3 - day : 0));
    }
    AddCertificateOf(examples, NormalCdf(std::sqrt(0.5)), overshoots);
  }
  EXPECT_TRUE(overshoots.covers());
  EXPECT_FALSE(overshoots.narrowed_copy_covers());
  EXPECT_LT(overshoots.mean_gap(), 0.07);
}

TEST(NoiseTest, NoCertificateBeatsChanceOnNoiseWithFarMoreFeaturesThanRows) {
  const LocationModel noise{.dimension = 200, .shift = 0};
  const CertificatePlan all_rows = {.basis = Basis::kTrainingRows};
  const std::vector<std::pair<Settings, CertificatePlan>> runs = {
      {{.regularization = 1e-3}, {}},
      {{.kernel = KernelKind::kRbf, .regularization = 1e-5}, {}},
      {{.steps = 20}, {}},
      {{.depth = 2, .rounds = 20}, {}},
      {{.regularization = 1e-3, .minimize_bound = false}, all_rows},
      {{.kernel = KernelKind::kRbf, .regularization = 1e-3}, all_rows}};
  for (const auto& [settings, plan] : runs) {
    Overshoots certificates(0.2);
    Overshoots training_bounds(0.2);
    for (int trial = 0; trial < 40; ++trial) {
      Random random(trial);
      const Certificate certificate =
          TrainAndCertify(noise.Draw(25, 25, random), settings, plan).value().certificate;
      certificates.Add(certificate.bound.auc_lower_bound, certificate.auc, 0.5);
      for (const AucBound& bound : certificate.training_bounds) {
        training_bounds.Add(bound.auc_lower_bound, 1, 0.5);
      }
    }
    EXPECT_TRUE(certificates.covers());
    if (settings.rounds) continue;
    EXPECT_TRUE(training_bounds.covers());
    EXPECT_FALSE(training_bounds.narrowed_copy_covers());
  }
}

TEST(NoiseTest, ChoosingTheLearnerDoesNotLeakIntoTheCertificate) {
  Overshoots certificates(0);
  for (int trial = 0; trial < 16; ++trial) {
    Random random(trial);
    const Certificate certificate =
        TrainAndCertify(LocationModel{100, 0}.Draw(15, 15, random), {}).value().certificate;
    certificates.Add(certificate.bound.auc_lower_bound, certificate.auc, 0.5);
  }
  EXPECT_TRUE(certificates.covers());
  EXPECT_FALSE(certificates.narrowed_copy_covers());
}

TEST(CertificateCoverageTest, HoldOutAndPacBayesCoverTheTrueAucOfTheTrainedModel) {
  const LocationModel population{5, 0.9, 0.3};
  for (const Basis basis : {Basis::kHoldoutSplit, Basis::kTrainingRows}) {
    const bool held_out = basis == Basis::kHoldoutSplit;
    Overshoots bounds(held_out ? 0.3 : 0.02);
    for (int trial = 0; trial < (held_out ? 150 : 40); ++trial) {
      Random random(trial);
      const auto result =
          TrainAndCertify(population.Draw(100, 120, random), kRawLinearSvm, {.basis = basis})
              .value();
      bounds.Add(result.certificate.bound.auc_lower_bound, result.certificate.auc,
                 population.TrueAuc(result.trained.fitted.model));
    }
    EXPECT_TRUE(bounds.covers());
    EXPECT_FALSE(bounds.narrowed_copy_covers());
    EXPECT_LT(bounds.mean_gap(), held_out ? 0.14 : 0.33);
  }
}

TEST(CertificateCoverageTest, EveryBoundCoversOnHardPopulationsAndTinyClasses) {
  for (const Population& population : HardPopulations()) {
    for (const int positives : {1, 5, 60}) {
      Overshoots bounds(0);
      for (int trial = 0; trial < 30; ++trial) {
        Random random(trial);
        Points classes[2];
        for (int row = 0; row < positives; ++row)
          classes[0].push_back({population.positive(random)});
        for (int row = 0; row < 60; ++row) classes[1].push_back({population.negative(random)});
        const Examples examples = ExamplesOf(classes[0], classes[1]);
        Work work;
        const auto certificate =
            Certify(LinearModel({1}), examples, nullptr, {.basis = Basis::kFixedModel}, work)
                .value();
        double best = certificate.bound.auc_lower_bound;
        for (const AucBound& bound : certificate.training_bounds) {
          best = std::max(best, bound.auc_lower_bound);
        }
        bounds.Add(best, certificate.auc, population.auc);
      }
      EXPECT_TRUE(bounds.covers()) << population.name << " " << positives;
    }
  }
}

TEST(CertificateCoverageTest, Theorem6AndTheRademacherBoundsBeatChanceOnManyRows) {
  const LocationModel population{3, 1.5};
  Overshoots theorem(0.02);
  Overshoots columns(0);
  Overshoots stumps(0);
  for (int trial = 0; trial < 12; ++trial) {
    Random random(trial);
    const Examples examples = population.Draw(8000, 8000, random);
    const auto result = TrainAndCertify(examples, kRawLinearSvm, {.holdout_share = 0.05}).value();
    theorem.Add(result.certificate.training_bounds[0].auc_lower_bound, 1,
                population.TrueAuc(result.trained.fitted.model));
    Work work;
    const ClassMember column =
        RademacherBound(examples, ScorerClass::kColumns, FivePercent(), {}, work)->members[0];
    columns.Add(column.auc_lower_bound, column.auc, NormalCdf(1.5 / std::sqrt(2)));
    const ClassMember stump =
        RademacherBound(examples, ScorerClass::kStumps, FivePercent(), {}, work)->members[0];
    stumps.Add(stump.auc_lower_bound, stump.auc,
               (NormalCdf(*stump.threshold) + NormalCdf(1.5 - *stump.threshold)) / 2);
  }
  for (const Overshoots& bounds : {theorem, columns, stumps}) {
    EXPECT_TRUE(bounds.covers());
    EXPECT_FALSE(bounds.narrowed_copy_covers());
  }
  EXPECT_LT(theorem.mean_gap(), 0.42);
  EXPECT_LT(columns.mean_gap(), 0.13);
  EXPECT_LT(stumps.mean_gap(), 0.155);
}

TEST(CertificateCoverageTest, TheBoundOnWPhiCovers) {
  const LocationModel population{3, 0.8};
  const Phi phi = *Phi::Parse("polynomial:3");
  Overshoots bounds(0.02);
  for (int trial = 0; trial < 40; ++trial) {
    Random random(trial);
    const auto result = TrainAndCertify(population.Draw(150, 300, random),
                                        {.scaling = Scaling::kNone, .phi = phi, .steps = 20})
                            .value();
    const double gap =
        std::sqrt(2) * NormalQuantile(population.TrueAuc(result.trained.fitted.model));
    RocCurve curve = {{0, 0}};
    for (double z = -5; z < 5; z += 0.02) curve.push_back({NormalCdf(z), NormalCdf(z + gap)});
    curve.push_back({1, 1});
    const RankCriterionBound& bound = *result.certificate.rank_criterion;
    const double truth = RankStatisticOfCurve(curve, bound.prevalence, phi);
    bounds.Add(bound.lower_bound, bound.empirical, truth);
    EXPECT_LT(bound.uniform->lower_bound, truth);
  }
  EXPECT_TRUE(bounds.covers());
  EXPECT_FALSE(bounds.narrowed_copy_covers());
  EXPECT_LT(bounds.mean_gap(), 0.26);
}

TEST(LocationModelTest, RankAscentApproachesTheBestDirectionAsRowsGrow) {
  const LocationModel population{15, 0.2, 0.5};
  for (const char* spec : {"mww", "polynomial:3", "best:0.8"}) {
    double before = 1;
    for (const int rows : {150, 1500, 15'000}) {
      double shortfall = 0;
      for (int trial = 0; trial < 2; ++trial) {
        Random random(trial);
        Work work;
        const Settings settings{.scaling = Scaling::kNone, .phi = *Phi::Parse(spec), .steps = 100};
        const Trained trained = Train(population.Draw(rows, rows, random), settings,
                                      {.basis = Basis::kHoldoutFile}, nullptr, work)
                                    .value();
        shortfall += (population.BestAuc() - population.TrueAuc(trained.fitted.model)) / 2;
      }
      EXPECT_GT(shortfall, 0);
      EXPECT_LT(shortfall, before / 2) << spec << " " << rows;
      before = shortfall;
    }
    EXPECT_LT(before, 0.004) << spec;
  }
}

}  // namespace
}  // namespace rankbound
