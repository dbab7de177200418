// The exact chance that a bound on training rows misses, when the rows choose the ranker.

#include <gtest/gtest.h>

#include "core/certify/rademacher.h"
#include "tests/support/enumeration.h"
#include "tests/support/examples.h"

namespace rankbound {
namespace {

constexpr double kChance = 0.3;

// One feature, which is -1 or 1. The ranker takes the direction that the sample favours, and the
// bound is held against the true AUC of that direction.
ExactMisses MissesOnOneFeature(int rows, const std::function<double(const Examples&)>& bound) {
  const auto auc_of_rising = [](KindChances positives, KindChances negatives) {
    return 0.5 + (positives[1] - negatives[1]) / 2;
  };
  const auto points = [](KindCounts counts) {
    Points all(counts[0], {-1.0});
    all.resize(counts[0] + counts[1], {1.0});
    return all;
  };
  // The falling direction is the mirror image, so each may miss with half the chance.
  return {{{2, rows}, {2, rows}, auc_of_rising}, [&](KindCounts positives, KindCounts negatives) {
            return positives[1] > negatives[1]
                       ? bound(ExamplesOf(points(positives), points(negatives)))
                       : 0;
          }};
}

// These bounds give away far more than a third, so the copy that must fail is narrowed further.
void ExpectThatOnlyTheBoundHolds(const ExactMisses& misses, double narrowing) {
  EXPECT_LE(misses.Worst(), kChance / 2);
  EXPECT_GT(misses.Worst(narrowing), kChance / 2);
}

TEST(ExactCertificateTest, OfTheKernelBounds) {
  const auto best_of_the_three = [](const Examples& examples) {
    Work work;
    const Certificate certificate =
        Certify(LinearModel({1}), examples, nullptr,
                {.basis = Basis::kFixedKernel, .confidence = 1 - kChance}, work)
            .value();
    double best = 0;
    for (const AucBound& bound : certificate.training_bounds)
      best = std::max(best, bound.auc_lower_bound);
    return best;
  };
  ExpectThatOnlyTheBoundHolds(MissesOnOneFeature(36, best_of_the_three), 0.1);
}

TEST(ExactCertificateTest, OfStumps) {
  const auto bound = [](const Examples& examples) {
    Work work;
    return RademacherBound(examples, ScorerClass::kStumps, *Delta::FromValue(kChance), {}, work)
        ->best.auc_lower_bound;
  };
  ExpectThatOnlyTheBoundHolds(MissesOnOneFeature(80, bound), 0.03);
}

}  // namespace
}  // namespace rankbound
