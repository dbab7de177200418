#ifndef RANKBOUND_CORE_SAMPLE_TALLY_H_
#define RANKBOUND_CORE_SAMPLE_TALLY_H_

#include <cstdint>
#include <memory>
#include <span>

#include "absl/status/statusor.h"
#include "core/base/big_vector.h"
#include "core/base/work.h"

namespace rankbound {

// The rows that share one score. Neighbouring scores that only negatives have are one group, under
// the lowest of them, since no rank statistic tells them apart.
struct ScoreGroup {
  double score = 0;
  double positives = 0;
  double negatives = 0;

  bool operator==(const ScoreGroup&) const = default;
};

// How much of each class lies at each score: all that the AUC and the ROC curve depend on. Both
// classes are present. The masses may be weights, so a Tally supports estimates but no guarantee;
// see ScoreSample. It never depends on the thread count. Immutable, and cheap to copy.
class Tally {
 public:
  // A label other than 0 is positive. A row of weight 0 is dropped. Refuses unequal lengths, NaN,
  // a missing class, and a weight that is negative or not finite.
  static absl::StatusOr<Tally> FromWeights(std::span<const double> scores,
                                           std::span<const uint8_t> labels,
                                           std::span<const double> weights, Work& work);

  // From the lowest score up.
  std::span<const ScoreGroup> groups() const { return *groups_; }
  double positive_mass() const { return positive_mass_; }
  double negative_mass() const { return negative_mass_; }

 protected:
  explicit Tally(BigVector<ScoreGroup> groups);
  Tally(BigVector<ScoreGroup> groups, double positive_mass, double negative_mass);

  // FromWeights, with what a message calls a row's mass.
  static absl::StatusOr<Tally> FromMasses(std::span<const double> scores,
                                          std::span<const uint8_t> labels,
                                          std::span<const double> weights, std::string_view what,
                                          Work& work);

  // Adds a group above all others, keeping runs of negatives merged.
  static void Append(const ScoreGroup& group, BigVector<ScoreGroup>& groups) {
    if (group.positives == 0 && !groups.empty() && groups.back().positives == 0) {
      groups.back().negatives += group.negatives;
    } else if (group.positives > 0 || group.negatives > 0) {
      groups.push_back(group);
    }
  }

 private:
  std::shared_ptr<const BigVector<ScoreGroup>> groups_;
  double positive_mass_ = 0;
  double negative_mass_ = 0;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_SAMPLE_TALLY_H_
