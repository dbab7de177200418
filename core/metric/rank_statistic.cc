#include "core/metric/rank_statistic.h"

namespace rankbound {

// W_phi = the mean over the positives of phi(rank / (N + 1)). Tied rows share their ranks' values.
double RankStatistic(const ScoreSample& sample, const Phi& phi) {
  const double rows = sample.positive_mass() + sample.negative_mass();
  // Only counts give more rows than this. There the midpoint rule errs by less than one rank.
  const bool can_visit_every_rank = rows <= 1e8;
  double below = 0;
  double sum = 0;
  for (const ScoreGroup& group : sample.groups()) {
    const double size = group.positives + group.negatives;
    if (group.positives > 0 && (can_visit_every_rank || size == 1)) {
      double shared = 0;
      for (int rank = 1; rank <= size; ++rank) shared += phi.Value((below + rank) / (rows + 1));
      sum += group.positives * shared / size;
    } else if (group.positives > 0) {
      sum +=
          group.positives * phi.Mean((below + 0.5) / (rows + 1), (below + size + 0.5) / (rows + 1));
    }
    below += size;
  }
  return sum / sample.positive_mass();
}

// W_phi = the integral of phi(1 - p TPR - (1 - p) FPR) dTPR along the curve, for the prevalence p.
double RankStatisticOfCurve(std::span<const RocPoint> curve, double prevalence, const Phi& phi) {
  const auto rank = [prevalence](const RocPoint& point) {
    return 1 - prevalence * point.tpr - (1 - prevalence) * point.fpr;
  };
  double sum = 0;
  for (size_t index = 1; index < curve.size(); ++index) {
    const double rise = curve[index].tpr - curve[index - 1].tpr;
    if (rise > 0) sum += rise * phi.Mean(rank(curve[index]), rank(curve[index - 1]));
  }
  return sum;
}

}  // namespace rankbound
