#include "core/sample/row_checks.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdint>

#include "core/base/parallel.h"
#include "core/base/rounding.h"
#include "core/base/status.h"

namespace rankbound {

absl::Status CheckOnePerLabel(size_t size, size_t labels, std::string_view what) {
  if (size != labels) {
    return InvalidArgument("there are {} {} but {} labels; send one of each for every row", size,
                           what, labels);
  }
  if (size > UINT32_MAX) {
    return InvalidArgument("{} rows are too many; send counts per score instead", size);
  }
  return absl::OkStatus();
}

absl::Status CheckScores(std::span<const double> scores) {
  std::atomic<bool> any_nan = false;
  ParallelRanges(scores.size(), size_t{1} << 18, [&](size_t begin, size_t end) {
    double flag = 0;  // A double, so that the loop is vectorised.
    for (size_t row = begin; row < end; ++row) flag = std::isnan(scores[row]) ? 1 : flag;
    if (flag != 0) any_nan = true;
  });
  if (!any_nan) return absl::OkStatus();
  const auto nan = std::find_if(scores.begin(), scores.end(), [](double x) { return x != x; });
  return InvalidArgument(
      "the score of row {} is NaN, which has no rank; drop the row or fill it in",
      nan - scores.begin() + 1);
}

bool AreZeroOrOne(std::span<const uint8_t> labels) {
  uint8_t all_bits = 0;
  for (const uint8_t label : labels) all_bits |= label;
  return all_bits <= 1;
}

absl::Status CheckWeights(std::span<const double> weights) {
  double total = 0;
  for (size_t row = 0; row < weights.size(); ++row) {
    if (!(weights[row] >= 0) || std::isinf(weights[row])) {
      return InvalidArgument("the weight of row {} is {}; a weight must be finite and 0 or more",
                             row + 1, weights[row]);
    }
    total += weights[row];
  }
  if (total > 1e300) return InvalidArgument("the weights add up to over 1e300; scale them down");
  return absl::OkStatus();
}

absl::Status CheckCounts(std::span<const double> counts) {
  double total = 0;
  for (size_t row = 0; row < counts.size(); ++row) {
    if (!(counts[row] >= 0) || counts[row] != std::floor(counts[row])) {
      return InvalidArgument(
          "the count of row {} is {}; a count must be a whole number, 0 or more. For sampling "
          "weights use `weight`",
          row + 1, counts[row]);
    }
    total += counts[row];
  }
  if (total > 1e15) return InvalidArgument("the counts add up to {:g}; the most is 1e15", total);
  return absl::OkStatus();
}

absl::Status CheckBothClasses(double positives, double negatives) {
  if (positives > 0 && negatives > 0) return absl::OkStatus();
  return InvalidArgument(
      "an AUC needs both classes, but there are {} positive and {} negative rows; check the label "
      "column and `positive`",
      WithCommas(positives), WithCommas(negatives));
}

absl::Status WeightlessClass(std::span<const uint8_t> labels, bool positive,
                             std::string_view what) {
  const auto negatives = static_cast<double>(std::count(labels.begin(), labels.end(), 0));
  const double positives = static_cast<double>(labels.size()) - negatives;
  RB_RETURN_IF_ERROR(CheckBothClasses(positives, negatives));
  return InvalidArgument(
      "an AUC needs both classes, but every {0} row ({1} of the {2} rows) has a {3} of 0; check "
      "the {3}s",
      positive ? "positive" : "negative", WithCommas(positive ? positives : negatives),
      WithCommas(positives + negatives), what);
}

}  // namespace rankbound
