#ifndef RANKBOUND_CORE_METRIC_SMOOTHED_RANK_H_
#define RANKBOUND_CORE_METRIC_SMOOTHED_RANK_H_

#include <span>
#include <vector>

#include "core/metric/phi.h"
#include "core/metric/smoothed_rank_sums.h"

namespace rankbound {

struct Smoothing {
  SmoothingKernel kernel = SmoothingKernel::kGaussian;
  double bandwidth = 1;
  // Above 0, the jump of "ranking the best" becomes a sigmoid of this width, which has a gradient.
  double jump_width = 0;
};

// The scores' standard deviation, or 1 if they are all equal, times N^(-1/5).
double UsualBandwidth(std::span<const double> scores);

// The smoothed W_phi of Clemencon, Limnios and Vayatis (their equation 6, divided by n): the mean
// over the positives of phi(F(score)), where F is the distribution function of all the scores,
// smoothed by a kernel. O(N log N).
class SmoothedRank {
 public:
  // The first `positive_count` scores, at least one, are the positives'. All are finite.
  SmoothedRank(std::span<const double> scores, size_t positive_count, const Phi& phi,
               const Smoothing& smoothing);

  double value() const { return value_; }
  // The derivative of value() by each score.
  std::vector<double> Gradient() const;

 private:
  SmoothedSums sums_;
  double bandwidth_;
  double value_ = 0;
  std::vector<double> slopes_;  // phi' at each positive's rank, over n; 0 for a negative.
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_METRIC_SMOOTHED_RANK_H_
