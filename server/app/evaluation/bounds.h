#ifndef RANKBOUND_SERVER_APP_EVALUATION_BOUNDS_H_
#define RANKBOUND_SERVER_APP_EVALUATION_BOUNDS_H_

#include <optional>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "core/base/guarantee.h"
#include "core/sample/row_design.h"
#include "rankbound/v1/evaluation.pb.h"

namespace rankbound::server {

// A budget that is shared among statements that must all hold at once.
struct SharedDelta {
  Delta each() const { return total.Split(parts); }
  // A bound made with each(), restated at the confidence of the whole family.
  v1::Bound Restate(Bound bound) const;

  Delta total;
  double parts = 1;
  const char* family = "";  // A plural, such as "segments".
};

using BoundMaker = absl::FunctionRef<absl::StatusOr<Bound>(Delta, Sides)>;

// Judges "the true value is at least `threshold`" and fills in the grounds.
absl::StatusOr<v1::Verdict> RunGate(BoundMaker guaranteed, double threshold,
                                    const SharedDelta& delta, v1::Gate& gate);

// DeLong's interval, cut to `range`.
v1::Bound DeLongBound(double estimate, double standard_error, const RowDesign& design,
                      const SharedDelta& delta, Sides sides, Interval range = {});

inline constexpr Interval kDifferenceRange{-1, 1};

// Refuses a gate on rows for which nothing is guaranteed.
absl::Status CheckGateIsPossible(const RowDesign& design);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_EVALUATION_BOUNDS_H_
