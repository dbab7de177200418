#include "core/certify/rank_criterion.h"

#include <algorithm>
#include <cmath>

#include "core/certify/auc_bound.h"
#include "core/interval/roc_band.h"
#include "core/metric/rank_statistic.h"

namespace rankbound {
namespace {

constexpr int kStaircaseSteps = 2000;

// sqrt(8 (V ln(2en / V) + ln(8 / delta)) / n), for the VC dimension V. See "Corollary 7" in
// docs/certificates.md.
double VcSlack(double rows, double vc_dimension, Delta delta) {
  const double growth = vc_dimension * (1 + std::log(2 * rows / vc_dimension));
  return std::sqrt(8 * (growth + std::log(8 / delta.value())) / rows);
}

}  // namespace

double RankCriterionFromAuc(double auc, double prevalence, const Phi& phi) {
  if (phi.kind() == Phi::Kind::kMww) return prevalence / 2 + (1 - prevalence) * auc;
  // The area above the curve is at most 1 - auc, and holds the rectangle fpr (1 - tpr).
  RocCurve curve = {{0, 0}};
  for (int step = 0; step < kStaircaseSteps; ++step) {
    const double tpr = static_cast<double>(step) / kStaircaseSteps;
    const double fpr = std::min(1.0, (1 - auc) / (1 - tpr));
    curve.push_back({fpr, curve.back().tpr});
    curve.push_back({fpr, tpr});
  }
  curve.push_back({1, curve.back().tpr});
  curve.push_back({1, 1});
  return RankStatisticOfCurve(curve, prevalence, phi);
}

std::optional<UniformRankBound> VcBandBound(const ScoreSample& sample, const Phi& phi,
                                            size_t dimension, int64_t choices, Delta delta) {
  const double vc_dimension = dimension + 1;
  if (vc_dimension > sample.rarer_count()) return std::nullopt;
  const double n = sample.positive_mass();
  const double m = sample.negative_mass();
  UniformRankBound bound{.guarantee = UniformGuarantee(kVcBandMethod, delta),
                         .positive_slack = VcSlack(n, vc_dimension, delta.Split(choices)),
                         .negative_slack = VcSlack(m, vc_dimension, delta.Split(choices))};
  const RocBand band =
      BandAround(RocOf(sample), {.distance = std::min(1.0, bound.positive_slack)},
                 {.distance = std::min(1.0, bound.negative_slack)}, kStaircaseSteps);
  bound.lower_bound = RankStatisticOfCurve(band.lower, n / (n + m), phi);
  bound.excess_bound = (phi.Value(1) - phi.Value(0)) *
                       std::min(1.0, 2 * (bound.positive_slack + bound.negative_slack * m / n));
  return bound;
}

// excess = 2 C3 sqrt(ln(C2 / delta) / positives).
Corollary7 Corollary7With(const std::array<double, 4>& constants, double positives,
                          double negatives, Delta delta) {
  const auto [c1, c2, c3, c4] = constants;
  const double rows = positives + negatives;
  const double p = positives / rows;
  const double middle = c3 * std::sqrt(std::log(c2 / delta.value()));
  const double least = c1 / std::min({1.0, std::sqrt(p * p * positives),
                                      std::sqrt(positives * positives * negatives)});
  const double most = c4 * std::sqrt(positives) * std::min(1 - p, 1 / rows);
  return {.excess = 2 * middle / std::sqrt(positives),
          .conditions_met = least <= middle && middle <= most};
}

}  // namespace rankbound
