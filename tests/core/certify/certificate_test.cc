#include "core/certify/certificate.h"

#include <set>

#include "core/bound/dominance.h"
#include "core/interval/guaranteed.h"
#include "tests/support/examples.h"
#include "tests/support/helpers.h"

namespace rankbound {
namespace {

using ::testing::ElementsAre;

Examples WithSubjects(Examples examples, int subjects) {
  std::vector<std::string> names;
  for (size_t row = 0; row < examples.is_positive.size(); ++row) {
    names.push_back(std::to_string(row * row % 1009 % subjects));
  }
  examples.subject = TextColumn("subject", names);
  return examples;
}

TEST(SplitTest, IsStratifiedAndLeavesNoRowInTwoParts) {
  Random random(1);
  Work work;
  const Split split = *SplitRows(LocationModel().Draw(100, 1000, random), {0.3, 0.2, 7}, work);
  EXPECT_THAT((std::vector{split.holdout.positive_count, split.holdout.negative_count(),
                           split.pilot.positive_count, split.counted.positive_count,
                           split.training.size()}),
              ElementsAre(30, 300, 14, 56, 770));
  std::set<uint32_t> all;
  for (const RowSet* set : {&split.holdout, &split.pilot, &split.counted}) {
    all.insert(set->rows.begin(), set->rows.end());
  }
  EXPECT_EQ(all.size(), 1100);
}

// Stored certificates replay the split, so it may never change.
TEST(SplitTest, TheFirstVersionHoldsOutTheseRows) {
  Random random(1);
  Work work;
  EXPECT_THAT(SplitRows(LocationModel().Draw(10, 10, random), {0.3, 0.2, 1}, work)->holdout.rows,
              ElementsAre(6, 7, 9, 15, 16, 19));
}

TEST(SplitTest, KeepsASubjectInOnePartAndCountsItOnce) {
  Random random(2);
  const Examples examples = WithSubjects(LocationModel().Draw(200, 200, random), 60);
  Work work;
  const Split split = *SplitRows(examples, {0.3, 0.2, 1}, work);
  const auto subjects = [&](const RowSet& set, size_t begin, size_t end) {
    std::set<uint32_t> found;
    for (size_t place = begin; place < end; ++place)
      found.insert(examples.subject->codes[set.rows[place]]);
    return found;
  };
  const RowSet& held = split.holdout;
  EXPECT_EQ(held.size() + split.training.size(), 400);
  EXPECT_EQ(subjects(held, 0, held.size()).size() +
                subjects(split.pilot, 0, split.pilot.size()).size() + split.counted.size(),
            examples.subject->values.size());
  for (const uint32_t subject : subjects(split.training, 0, split.training.size())) {
    EXPECT_FALSE(subjects(held, 0, held.size()).contains(subject));
  }
}

// Their mix of classes must be that of a random sample, which dealing by class would undo.
TEST(SplitTest, HoldsOutTheSameSubjectsWhateverTheirLabels) {
  Random random(2);
  Examples examples = WithSubjects(LocationModel().Draw(200, 200, random), 60);
  const auto held_out = [&] {
    Work work;
    const Split split = *SplitRows(examples, {0.3, 0.2, 1}, work);
    return std::set(split.holdout.rows.begin(), split.holdout.rows.end());
  };
  const std::set<uint32_t> before = held_out();
  random.Shuffle(std::span(examples.is_positive));
  EXPECT_EQ(held_out(), before);
}

TEST(CertifyTest, AFixedModelGetsTheHoldOutBoundOfItsScores) {
  Random random(3);
  const Examples examples = LocationModel{1}.Draw(80, 120, random);
  Work work;
  const auto sample =
      *ScoreSample::FromLabels(examples.columns[0].numbers, examples.is_positive, work);
  CertificatePlan plan{.basis = Basis::kFixedModel};
  const auto certify = [&] {
    return Certify(LinearModel({2}), examples, nullptr, plan, work).value();
  };
  EXPECT_NEAR(certify().bound.auc_lower_bound,
              GuaranteedInterval(sample, FivePercent(), Sides::kLower).interval.lower, 1e-12);
  EXPECT_THAT(
      certify().bound.guarantee.assumption_ids,
      ElementsAre("independent-rows", "scorer-fixed", "options-fixed", "stated-model-fixed"));

  plan.holdout_method = kDominanceMethod;
  plan.phi = *Phi::Parse("polynomial:3");
  const Certificate both = certify();
  EXPECT_NEAR(both.bound.auc_lower_bound,
              DominanceInterval(sample, FivePercent().Split(2), Sides::kLower).lower, 1e-12);
  EXPECT_LT(both.rank_criterion->lower_bound, both.rank_criterion->empirical);
  EXPECT_GT(both.rank_criterion->lower_bound, both.rank_criterion->empirical - 0.2);
}

TEST(CertifyTest, RepeatingASubjectsRowsBuysNothing) {
  const auto bound = [](int copies) {
    Points classes[2];
    std::vector<std::string> names;
    for (int row = 0; row < 40 * copies; ++row) {
      const int subject = row / copies;
      classes[subject / 20].push_back({subject % 20 + (subject < 20 ? 8.5 : 0)});
      names.push_back(std::to_string(subject));
    }
    Examples examples = ExamplesOf(classes[0], classes[1]);
    examples.subject = TextColumn("subject", names);
    Work work;
    return Certify(LinearModel({1}), examples, nullptr, {.basis = Basis::kFixedModel}, work)
        .value();
  };
  EXPECT_NEAR(bound(10).bound.auc_lower_bound, bound(1).bound.auc_lower_bound, 1e-9);
  EXPECT_EQ(bound(10).counted_positives, 20);
}

TEST(CertifyTest, RefusesWhatWouldVoidTheBound) {
  Random random(4);
  const Examples examples = WithSubjects(LocationModel{1}.Draw(50, 50, random), 40);
  Work work;
  Model model = LinearModel({1});
  EXPECT_THAT(Certify(model, examples, nullptr, {.choices = 0}, work), IsRefused("`choices`"));
  EXPECT_THAT(Certify(model, examples, nullptr, {.pilot_share = 0}, work), IsRefused("`pilot`"));
  model.ranker = TreeRanker();
  EXPECT_THAT(Certify(model, examples, nullptr, {.basis = Basis::kFixedKernel}, work),
              IsRefused("boosted"));
}

}  // namespace
}  // namespace rankbound
