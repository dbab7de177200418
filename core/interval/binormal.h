#ifndef RANKBOUND_CORE_INTERVAL_BINORMAL_H_
#define RANKBOUND_CORE_INTERVAL_BINORMAL_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "core/sample/row_design.h"
#include "core/sample/score_sample.h"

namespace rankbound {

struct SampleSize {
  int64_t positives = 0;
  int64_t negatives = 0;
};

// The scores that forecasts assume: normal in each class, with equal variances. There is one
// scorer, or two on the same rows. The *lead* is the first one's AUC, less the second's if any.
struct BinormalScorers {
  double auc = 0.5;
  std::optional<double> other_auc;
  double correlation = 0;  // Of the two scorers, within each class.
};

// The variance of one row's placement, or of the difference of its two. Both classes have the same.
double PlacementSpread(const BinormalScorers& scorers);

// How a sample's lead and its estimate of the PlacementSpread vary.
struct SamplingNoise {
  double mean_spread = 0;  // Above the true one, since placements are themselves estimates.
  double of_lead = 0;      // A standard deviation.
  double of_spread = 0;    // A standard deviation, as a share of the true spread.
  double correlation = 0;  // Of the two.
};
SamplingNoise SamplingNoiseOf(const BinormalScorers& scorers, SampleSize size);

// A sample without noise: each class sits at evenly spaced quantiles of its normal distribution.
ScoreSample TypicalSample(double auc, SampleSize size);

// The same for two scorers. A line stands for `counts` rows.
struct TypicalPairs {
  TypicalPairs(const BinormalScorers& scorers, SampleSize size);

  RowDesign design() const { return {.labels = labels, .counts = counts}; }

  std::vector<double> scores;
  std::vector<double> other_scores;
  std::vector<uint8_t> labels;
  std::vector<double> counts;
};

// DeLong's estimate of the PlacementSpread on the one or the other. Empty if undefined or zero.
std::optional<double> SpreadOfTypicalSample(const BinormalScorers& scorers, SampleSize size);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_INTERVAL_BINORMAL_H_
