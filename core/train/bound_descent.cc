#include "core/train/bound_descent.h"

#include <algorithm>
#include <cmath>

#include "core/base/distributions.h"
#include "core/base/logarithms.h"
#include "core/base/status.h"

namespace rankbound {
namespace {

constexpr int kMostDescentSteps = 200;

struct BoundAndDirection {
  double error = 0;
  // The gradient, scaled so that the divergence's part of it is (mean - prior).
  Vector direction;
};

// G / Phi(margin), for the largest G with k kl(risk || G) <= |mean - prior|^2 / 2 + log_term. A
// pair's risk is Phi(margin - its difference in score / its distance). See "PAC-Bayes" in
// docs/certificates.md.
absl::StatusOr<BoundAndDirection> BoundAt(const BoundObjective& objective, double margin,
                                          const Vector& mean, const Vector& prior, Work& work) {
  std::vector<float> scores(objective.coordinates.rows);
  RB_RETURN_IF_ERROR(Multiply(objective.coordinates, mean, scores, work));
  std::vector<float> slopes(scores.size());
  double risk = 0;
  for (size_t index = 0; index < objective.pairs.size(); ++index) {
    const auto [positive, negative] = objective.pairs[index];
    const double reach = objective.distances[index] > 1e-12 ? 1 / objective.distances[index] : 0;
    const double argument = margin - (scores[positive] - scores[negative]) * reach;
    if (argument < -5) continue;
    risk += NormalCdf(argument);
    const auto slope = static_cast<float>(NormalDensity(std::min(argument, 8.0)) * reach);
    slopes[positive] -= slope;
    slopes[negative] += slope;
  }
  risk = std::clamp(risk / objective.pairs.size(), 1e-9, 1 - 1e-9);
  const Vector offset = mean - prior;
  const double radius = (offset.squaredNorm() / 2 + objective.log_term) / objective.rarer_count;
  const double bound = std::min(KlUpperInverse(risk, radius), 1 - 1e-10);
  // From differentiating kl(risk || bound) = radius.
  const double exchange = std::log(bound * (1 - risk) / (risk * (1 - bound)));
  RB_ASSIGN_OR_RETURN(const Vector of_risk,
                      MultiplyTransposed(objective.coordinates, slopes, work));
  return BoundAndDirection{
      bound / NormalCdf(margin),
      offset + of_risk * (exchange * objective.rarer_count / objective.pairs.size())};
}

}  // namespace

absl::StatusOr<WeightFit> DescendBound(const BoundObjective& objective, const PacBayesPoint& point,
                                       Vector start, Work& work) {
  const Vector prior = point.prior_length * objective.prior_direction;
  WeightFit fit{.weights = std::move(start), .converged = false};
  RB_ASSIGN_OR_RETURN(BoundAndDirection here,
                      BoundAt(objective, point.margin, fit.weights, prior, work));
  double step = 0.5;
  while (!fit.converged && fit.iterations < kMostDescentSteps) {
    ++fit.iterations;
    Vector weights = fit.weights - step * here.direction;
    RB_ASSIGN_OR_RETURN(BoundAndDirection there,
                        BoundAt(objective, point.margin, weights, prior, work));
    if (there.error < here.error) {
      fit.weights = std::move(weights);
      here = std::move(there);
      step = std::min(1.0, 1.3 * step);
    } else {
      step /= 3;
    }
    // What is left to gain, in nats of divergence.
    fit.converged = here.direction.squaredNorm() < 0.01 || step < 1e-4;
  }
  fit.objective = here.error;
  return fit;
}

}  // namespace rankbound
