#ifndef RANKBOUND_CORE_METRIC_ROC_H_
#define RANKBOUND_CORE_METRIC_ROC_H_

#include <span>
#include <vector>

#include "core/sample/tally.h"

namespace rankbound {

struct RocPoint {
  double fpr = 0;
  double tpr = 0;
  // The rule "positive if score >= threshold" gives this point. Unused in a band's edges.
  double threshold = 0;
};

// Points from (0, 0) to (1, 1) that never go left or down, joined by straight lines. A tie between
// the classes is therefore a slope.
using RocCurve = std::vector<RocPoint>;

// One point for each group, after (0, 0), whose threshold is +infinity.
RocCurve RocOf(const Tally& tally);

// At most `most` (2 or more) of the points, both ends included, spread evenly along the curve.
RocCurve Thinned(std::span<const RocPoint> curve, size_t most);

// The area under the curve between two false-positive rates.
double PartialAuc(std::span<const RocPoint> curve, double low_fpr, double high_fpr);

// McClish's rescaling of a partial area: 1/2 for chance and 1 for a perfect scorer. It goes below
// 1/2, without a floor of 0, for a curve under the diagonal.
double StandardizedPartialAuc(double area, double low_fpr, double high_fpr);

// The highest true-positive rate of the curve at `fpr`.
double TprAt(std::span<const RocPoint> curve, double fpr);

// The last point whose false-positive rate is at most `fpr`: a rule that a user can apply.
RocPoint LastPointWithin(std::span<const RocPoint> curve, double fpr);

// The point of the largest TPR - FPR, which is the Kolmogorov-Smirnov statistic.
RocPoint KsPoint(std::span<const RocPoint> curve);

// The precision at each positive's score, averaged over the positives.
double AveragePrecision(const Tally& tally);
// The same in a population with this share of positives.
double AveragePrecision(const Tally& tally, double prevalence);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_METRIC_ROC_H_
