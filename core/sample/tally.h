#ifndef RANKBOUND_CORE_SAMPLE_TALLY_H_
#define RANKBOUND_CORE_SAMPLE_TALLY_H_

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/big_vector.h"
#include "core/base/parallel.h"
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

// Consecutive groups, and the mass of each class below and above them.
struct Stretch {
  std::span<const ScoreGroup> groups;
  double positives_below = 0;
  double negatives_below = 0;
  double positives_above = 0;
  double negatives_above = 0;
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
  std::span<const ScoreGroup> groups() const { return shared_->groups; }
  double positive_mass() const { return positive_mass_; }
  double negative_mass() const { return negative_mass_; }

  // Adds up the arrays that `terms_of` gives for fixed stretches of the groups, on all cores.
  template <typename TermsOf>
  auto Sums(TermsOf terms_of) const {
    const std::vector<Stretch>& stretches = shared_->stretches;
    if (stretches.size() == 1) return terms_of(stretches[0]);
    std::vector<decltype(terms_of(Stretch()))> parts(stretches.size());
    ParallelFor(parts.size(), [&](size_t index) { parts[index] = terms_of(stretches[index]); });
    decltype(terms_of(Stretch())) sums{};
    for (const auto& part : parts) std::ranges::transform(sums, part, sums.begin(), std::plus());
    return sums;
  }

 protected:
  explicit Tally(BigVector<ScoreGroup> groups);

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
  struct Shared {
    BigVector<ScoreGroup> groups;
    std::vector<Stretch> stretches;
  };

  std::shared_ptr<const Shared> shared_;
  double positive_mass_ = 0;
  double negative_mass_ = 0;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_SAMPLE_TALLY_H_
