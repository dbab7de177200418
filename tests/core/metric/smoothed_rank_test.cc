#include "core/metric/smoothed_rank.h"

#include <gtest/gtest.h>

#include <cmath>

#include "core/base/distributions.h"
#include "core/base/random.h"

namespace rankbound {
namespace {

double DirectSmoothedRank(const std::vector<double>& scores, size_t positives, const Phi& phi,
                          const Smoothing& smoothing) {
  double sum = 0;
  for (size_t row = 0; row < positives; ++row) {
    double rank = 0;
    for (const double other : scores) {
      const double x = (scores[row] - other) / smoothing.bandwidth;
      rank +=
          smoothing.kernel == SmoothingKernel::kGaussian ? NormalCdf(x) : 1 / (1 + std::exp(-x));
    }
    sum += phi.Value(rank / scores.size());
  }
  return sum / positives;
}

std::vector<double> ScoresWithTiesAndOutliers() {
  Random random(1);
  std::vector<double> scores(90);
  for (double& score : scores) score = random.Normal();
  scores[0] = scores[1] = scores[50];
  scores[2] = 1e3;
  scores[60] = -1e300;
  return scores;
}

TEST(SmoothedRankTest, MatchesValuesWorkedOutSeparately) {
  const std::vector<double> scores = {2, 2.2, 0.3, 0, 0.6, 0.2, 1.2};
  EXPECT_NEAR(SmoothedRank(scores, 3, Phi(), {.bandwidth = 0.5}).value(), 0.6682938320, 1e-10);
  EXPECT_NEAR(SmoothedRank(scores, 3, *Phi::Parse("polynomial:3"), {.bandwidth = 0.5}).value(),
              0.4215735689, 1e-10);
}

TEST(SmoothedRankTest, ValueAndGradientMatchTheDirectSum) {
  const std::vector<double> scores = ScoresWithTiesAndOutliers();
  const Phi phi = *Phi::Parse("polynomial:3");
  for (const auto kernel : {SmoothingKernel::kGaussian, SmoothingKernel::kLogistic}) {
    for (const double bandwidth : {0.01, 0.3, 5.0}) {
      const Smoothing smoothing{kernel, bandwidth};
      const SmoothedRank fast(scores, 30, phi, smoothing);
      EXPECT_NEAR(fast.value(), DirectSmoothedRank(scores, 30, phi, smoothing), 1e-10);
      const std::vector<double> gradient = fast.Gradient();
      for (size_t row = 0; row < scores.size(); row += 5) {
        const double step = 1e-4 * bandwidth;
        std::vector<double> up = scores;
        std::vector<double> down = scores;
        up[row] += step;
        down[row] -= step;
        EXPECT_NEAR(gradient[row] * 2 * step,
                    DirectSmoothedRank(up, 30, phi, smoothing) -
                        DirectSmoothedRank(down, 30, phi, smoothing),
                    1e-13);
      }
    }
  }
}

TEST(SmoothedRankTest, TheSoftenedJumpHasItsGradient) {
  std::vector<double> scores = ScoresWithTiesAndOutliers();
  const Phi phi = *Phi::Parse("best:0.7");
  const Smoothing smoothing{.bandwidth = 0.3, .jump_width = 0.03};
  const SmoothedRank here(scores, 30, phi, smoothing);
  const std::vector<double> gradient = here.Gradient();
  double predicted = 0;
  for (size_t row = 0; row < scores.size(); ++row) {
    scores[row] += 1e-5 * (row % 3);
    predicted += 1e-5 * (row % 3) * gradient[row];
  }
  EXPECT_NEAR(SmoothedRank(scores, 30, phi, smoothing).value() - here.value(), predicted,
              1e-2 * std::abs(predicted));
}

TEST(SmoothedRankTest, LogisticMwwIsTheMeanSigmoidOfThePairDifferences) {
  const std::vector<double> scores = ScoresWithTiesAndOutliers();
  double sigmoid = 0;
  for (int i = 0; i < 30; ++i) {
    for (int j = 30; j < 90; ++j)
      sigmoid += 1 / (1 + std::exp((scores[j] - scores[i]) / 0.2)) / 1800;
  }
  EXPECT_NEAR(SmoothedRank(scores, 30, Phi(), {SmoothingKernel::kLogistic, 0.2}).value(),
              1.0 / 6 + 2 * sigmoid / 3, 1e-10);
}

}  // namespace
}  // namespace rankbound
