#ifndef RANKBOUND_CORE_FIGURE_SCORE_BINS_H_
#define RANKBOUND_CORE_FIGURE_SCORE_BINS_H_

#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/delta.h"

namespace rankbound {

// The rows of a calibration table. In each function `counts` may be empty, and a row whose count is
// 0 is in no bin.
struct ScoreBins {
  struct Bin {
    std::vector<uint32_t> rows;
    Interval range;  // Of the scores that a row of the population could have in it.
  };

  std::vector<Bin> bins;
  bool by_grade = false;
};

// Refuses over 100 grades.
absl::StatusOr<ScoreBins> BinsOfGrades(std::span<const uint32_t> grades,
                                       std::span<const double> counts);

// A grade for each score if there are few, and otherwise up to ten bins of about the same size.
// Equal scores stay together.
ScoreBins BinsOfScores(std::span<const double> scores, std::span<const double> counts);

// Ranges of probability that never change. Some may be empty.
ScoreBins FixedBins(std::span<const double> probabilities, std::span<const double> counts);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_FIGURE_SCORE_BINS_H_
