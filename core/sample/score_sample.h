#ifndef RANKBOUND_CORE_SAMPLE_SCORE_SAMPLE_H_
#define RANKBOUND_CORE_SAMPLE_SCORE_SAMPLE_H_

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/sample/tally.h"

namespace rankbound {

// Independent rows of both classes, sorted once and grouped by ties. A higher score stands for the
// positive class. It never depends on the order of the rows. Immutable.
//
// Every way to make one refuses NaN, unequal lengths and a missing class. Infinities rank at the
// ends. `work` is charged while sorting; the result keeps 24 bytes a group.
class ScoreSample : public Tally {
 public:
  // A label other than 0 is positive.
  static absl::StatusOr<ScoreSample> FromLabels(std::span<const double> scores,
                                                std::span<const uint8_t> labels, Work& work);
  static absl::StatusOr<ScoreSample> FromClasses(std::span<const double> positives,
                                                 std::span<const double> negatives, Work& work);
  // Row i stands for counts[i] identical, independent rows.
  static absl::StatusOr<ScoreSample> FromCounts(std::span<const double> scores,
                                                std::span<const uint8_t> labels,
                                                std::span<const double> counts, Work& work);

  int64_t positive_count() const { return static_cast<int64_t>(positive_mass()); }
  int64_t negative_count() const { return static_cast<int64_t>(negative_mass()); }
  // The sample size that bounds on the AUC go by.
  int64_t rarer_count() const { return std::min(positive_count(), negative_count()); }

  // How many rows have the score and the label of an earlier one. Unknown for counts.
  std::optional<size_t> repeated_rows() const { return repeated_rows_; }

  // The same rows with every tie between the classes won, or lost, by the positive.
  ScoreSample WithTiesBroken(bool positives_win) const;

 private:
  explicit ScoreSample(Tally tally) : Tally(std::move(tally)) {}
  explicit ScoreSample(BigVector<ScoreGroup> groups) : Tally(std::move(groups)) {}

  std::optional<size_t> repeated_rows_;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_SAMPLE_SCORE_SAMPLE_H_
