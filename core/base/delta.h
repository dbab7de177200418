#ifndef RANKBOUND_CORE_BASE_DELTA_H_
#define RANKBOUND_CORE_BASE_DELTA_H_

#include <cassert>

#include "absl/status/statusor.h"

namespace rankbound {

// The chance that a guarantee fails. Always strictly between 0 and 1.
class Delta {
 public:
  static absl::StatusOr<Delta> FromConfidence(double confidence);
  static absl::StatusOr<Delta> FromValue(double delta);

  double value() const { return value_; }
  double confidence() const { return 1 - value_; }

  // One of `parts` equal shares, for statements that must all hold at once.
  Delta Split(double parts) const {
    assert(parts >= 1);
    return Delta(value_ / parts);
  }

  // The share `fraction`, in (0, 1], of this budget.
  Delta Share(double fraction) const {
    assert(fraction > 0 && fraction <= 1);
    return Delta(value_ * fraction);
  }

 private:
  explicit Delta(double value) : value_(value) {}

  double value_;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_BASE_DELTA_H_
