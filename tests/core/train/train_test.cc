#include "core/train/train.h"

#include <atomic>
#include <cmath>

#include "core/base/parallel.h"
#include "tests/support/examples.h"
#include "tests/support/helpers.h"

namespace rankbound {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;

const CertificatePlan kAllRows = {.basis = Basis::kTrainingRows};

std::vector<Settings> EveryLearner() {
  return {{.kernel = KernelKind::kRbf},
          {.kernel = KernelKind::kPolynomial, .loss = SvmLoss::kHinge, .regularization = 0.01},
          {.learner = Learner::kRankAscent, .kernel = KernelKind::kRbf, .steps = 40},
          {.learner = Learner::kRankBoost},
          {}};
}

Model ModelFrom(const Examples& examples, const Settings& settings, const CertificatePlan& plan) {
  Work work;
  return Train(examples, settings, plan, nullptr, work).value().fitted.model;
}

Examples WithRowsSpoilt(Examples examples, const RowSet& rows) {
  for (Column& column : examples.columns) {
    for (const uint32_t row : rows.rows) column.numbers[row] = row % 3 == 0 ? NAN : 50.0 * row;
  }
  return examples;
}

TEST(TrainTest, EveryLearnerFindsARingAndNeverReadsAHeldOutCell) {
  Random random(1);
  const Examples examples = Rings(120, random);
  for (const Settings& settings : EveryLearner()) {
    const auto result = TrainAndCertify(examples, settings).value();
    EXPECT_GT(result.certificate.auc, 0.95);
    const Examples spoilt = WithRowsSpoilt(examples, result.certificate.rows);
    EXPECT_EQ(ModelDigest(ModelFrom(spoilt, settings, {})),
              ModelDigest(result.trained.fitted.model));
  }
}

TEST(TrainTest, TheKernelAndThePriorDependOnThePilotRowsAlone) {
  Random random(2);
  const Examples examples = Rings(100, random);
  Work work;
  const RowSet counted = SplitRows(examples, kAllRows.split_options(), work)->counted;
  const Settings settings = {.kernel = KernelKind::kRbf, .regularization = 0.01};
  Model models[2] = {ModelFrom(examples, settings, kAllRows),
                     ModelFrom(WithRowsSpoilt(examples, counted), settings, kAllRows)};
  EXPECT_NE(ModelDigest(models[0]), ModelDigest(models[1]));
  for (Model& model : models) {
    // Keep the prior and the landmarks that it uses.
    KernelRanker& ranker = std::get<KernelRanker>(model.ranker);
    std::erase(ranker.prior, 0.0);
    ranker.coefficients = ranker.prior;
    ranker.landmarks.resize(2 * ranker.prior.size());
    EXPECT_EQ(ranker.prior.size(), 40);
  }
  EXPECT_EQ(ModelDigest(models[0]), ModelDigest(models[1]));
}

TEST(TrainTest, DeltaPaysForEveryCandidateThatSawTheCountedRows) {
  Random random(3);
  const Examples examples = Rings(40, random);
  const auto choices = [&](const Settings& settings, const CertificatePlan& plan) {
    return TrainAndCertify(examples, settings, plan)->trained.plan.choices;
  };
  EXPECT_EQ(choices({.regularization = 1}, {}), 1);
  EXPECT_EQ(choices({.learner = Learner::kSvm}, {}), 2 * 4);
  EXPECT_EQ(choices({.kernel = KernelKind::kLinear}, kAllRows), 2 * 7);
}

TEST(TrainTest, MinimisingTheBoundBeatsThePlainFit) {
  Random random(4);
  const Examples examples = LocationModel{10, 0.7, 0.3}.Draw(400, 400, random);
  const auto bound = [&](bool minimize) {
    return TrainAndCertify(examples, {.kernel = KernelKind::kLinear, .minimize_bound = minimize},
                           kAllRows)
        ->certificate.bound.auc_lower_bound;
  };
  EXPECT_GT(bound(true), bound(false));
}

TEST(TrainTest, TheModelDependsOnTheSeedAndNotOnTheThreadCount) {
  Random random(5);
  const Examples examples = LocationModel{12, 0.3}.Draw(9000, 26'000, random);
  for (const Settings& settings :
       std::vector<Settings>{{.regularization = 1e-3},
                             {.kernel = KernelKind::kRbf, .landmarks = 32, .regularization = 1e-3},
                             {.steps = 3},
                             {.depth = 4, .rounds = 5}}) {
    SetThreadCount(1);
    const std::string alone = ModelDigest(ModelFrom(examples, settings, {}));
    SetThreadCount(0);
    EXPECT_EQ(ModelDigest(ModelFrom(examples, settings, {})), alone);
    EXPECT_NE(ModelDigest(ModelFrom(examples, settings, {.seed = 2})), alone);
  }
}

TEST(TrainTest, StopsWhenCancelledOrOutOfBudgetAndReturnsItsMemory) {
  Random random(6);
  const Examples examples = Rings(200, random);
  MemoryBudget ample(int64_t{1} << 30);
  MemoryBudget tight(20'000);
  for (const Settings& settings : EveryLearner()) {
    std::atomic<int> checks = 0;
    {
      Work work([&] { return ++checks < 12 ? absl::OkStatus() : absl::CancelledError("stop"); },
                ample);
      EXPECT_THAT(Train(examples, settings, {}, nullptr, work),
                  FailsWith(absl::StatusCode::kCancelled, "stop"));
      Work starved(nullptr, tight);
      EXPECT_THAT(Train(examples, settings, {}, nullptr, starved),
                  FailsWith(absl::StatusCode::kResourceExhausted, "`limits.memory_budget`"));
    }
    EXPECT_LT(checks, 30);
    EXPECT_EQ(ample.used() + tight.used(), 0);
  }
}

TEST(TrainTest, SurvivesTinyConstantAndExtremeTables) {
  const Points same(3, {1, 1});
  const Points wild = {{1e308, 0}, {-HUGE_VAL, 1e-320}, {NAN, 3}, {1, NAN}};
  for (const Examples& examples : {ExamplesOf(same, same), ExamplesOf(wild, same)}) {
    for (Settings settings : EveryLearner()) {
      const auto result = TrainAndCertify(examples, settings);
      ASSERT_THAT(result, IsOk());
      EXPECT_LT(result->certificate.bound.auc_lower_bound, 0.5);
      if (settings.learner == Learner::kRankBoost) continue;
      EXPECT_THAT(TrainAndCertify(examples, settings, kAllRows), IsOk());
      settings.scaling = Scaling::kNone;
      EXPECT_THAT(TrainAndCertify(examples, settings),
                  ::testing::AnyOf(IsOk(), IsRefused("large")));
    }
  }
  EXPECT_THAT(TrainAndCertify(ExamplesOf({{1, 2}, {2, 1}}, same), {}), IsRefused("2 positive"));
}

TEST(TrainTest, WarnsOfASolverThatStoppedShort) {
  Random random(7);
  Examples examples = Rings(100, random);
  const auto warnings = [&](const Settings& settings = {.regularization = 1}) {
    return TrainAndCertify(examples, settings)->trained.warnings;
  };
  EXPECT_THAT(warnings(), ::testing::IsEmpty());
  EXPECT_THAT(warnings({.kernel = KernelKind::kRbf, .regularization = 1e-6, .max_iterations = 1}),
              Contains(HasSubstr("did not converge")));
}

TEST(SettingsTest, ASettingImpliesItsLearnerAndClashesAreRefused) {
  EXPECT_EQ(CheckedSettings({.depth = 2}, true)->learner, Learner::kRankBoost);
  EXPECT_EQ(CheckedSettings({.phi = Phi()}, true)->learner, Learner::kRankAscent);
  EXPECT_EQ(CheckedSettings({.gamma = 1}, true)->kernel, KernelKind::kRbf);
  EXPECT_EQ(CheckedSettings({}, false)->learner, Learner::kSvm);
  EXPECT_THAT(CheckedSettings({.kernel = KernelKind::kRbf, .depth = 2}, true),
              IsRefused("`kernel` does not go with `depth`"));
  EXPECT_THAT(CheckedSettings({.learner = Learner::kRankBoost}, false), IsRefused("`holdout=0`"));
  EXPECT_THAT(CheckedSettings({.regularization = NAN}, true), IsRefused("`regularization`"));
}

}  // namespace
}  // namespace rankbound
