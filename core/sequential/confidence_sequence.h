#ifndef RANKBOUND_CORE_SEQUENTIAL_CONFIDENCE_SEQUENCE_H_
#define RANKBOUND_CORE_SEQUENTIAL_CONFIDENCE_SEQUENCE_H_

#include <array>
#include <optional>

#include "core/base/guarantee.h"

namespace rankbound {

// An interval for the common mean of values in [0, 1], valid at all times at once.
//
// With probability 1 - delta no interval that it ever gives misses the mean, if each value has that
// mean given the earlier ones. Derived in docs/monitor-guarantees.md. Its size and the cost of an
// interval do not grow with the stream.
class ConfidenceSequence {
 public:
  static constexpr int kSteps = 64;
  // How much of the values lies at each multiple of 1 / kSteps. A value between two is shared so
  // that its mean is kept, which can only widen the interval.
  using State = std::array<double, kSteps + 1>;

  ConfidenceSequence() = default;
  explicit ConfidenceSequence(const State& state) : mass_(state) {}

  void Add(double value);

  std::optional<double> Mean() const;
  Interval IntervalAt(Delta delta) const;
  // What IntervalAt promises when the values are the AUCs of a stream's blocks.
  static Guarantee AucGuarantee(Delta delta);

  const State& state() const { return mass_; }

 private:
  State mass_ = {};
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_SEQUENTIAL_CONFIDENCE_SEQUENCE_H_
