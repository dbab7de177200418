#ifndef RANKBOUND_CORE_METRIC_RANK_STATISTIC_H_
#define RANKBOUND_CORE_METRIC_RANK_STATISTIC_H_

#include <span>

#include "core/metric/phi.h"
#include "core/metric/roc.h"
#include "core/sample/score_sample.h"

namespace rankbound {

// The empirical W_phi: the mean over the positives of phi(rank / (N + 1)). Tied rows get the mean
// of phi over the ranks that they share.
double RankStatistic(const ScoreSample& sample, const Phi& phi);

// W_phi of a population with this ROC curve, in which the share `prevalence` is positive. It rises
// with the curve.
double RankStatisticOfCurve(std::span<const RocPoint> curve, double prevalence, const Phi& phi);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_METRIC_RANK_STATISTIC_H_
