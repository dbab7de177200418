#ifndef RANKBOUND_CORE_INTERVAL_UNIT_INTERVAL_H_
#define RANKBOUND_CORE_INTERVAL_UNIT_INTERVAL_H_

#include <cstdint>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "core/base/guarantee.h"
#include "core/base/work.h"
#include "core/bound/unit_bet.h"
#include "core/sample/row_design.h"

namespace rankbound {

// Finite-sample intervals for weighted rows, for subjects and at a horizon. They hold with
// probability 1 - delta if the rows, or the subjects, are independent and the design's caps are
// true. Derived in docs/sample-bounds.md and docs/censoring.md. The design must
// allow a guarantee and not be plain, and ScorerEstimate must have accepted the scores.

// For the AUC, whose value on these rows is `auc`.
absl::StatusOr<Bound> UnitInterval(std::span<const double> scores, double auc,
                                   const RowDesign& design, Delta delta, Sides sides, Work& work);

// For AUC(A) - AUC(B), whose value on these rows is `difference`.
absl::StatusOr<Bound> PairedUnitInterval(std::span<const double> a, std::span<const double> b,
                                         double difference, const RowDesign& design, Delta delta,
                                         Sides sides, Work& work);

// Some units in a line, of which those before `middle` form the first side.
struct Seating {
  std::vector<uint32_t> place_of_row;
  uint32_t middle = 0;
  uint32_t units = 0;
};

// The scaled bet between two sides of the units, averaged over several seatings.
struct SeatedBet {
  UnitStakes stakes;
  size_t units = 0;
  size_t seatings = 1;
  // Takes the seating's number, and the rows from the lowest score up.
  absl::FunctionRef<Seating(size_t, std::span<const uint32_t>)> seat;
};

// For the mean outcome under `a` or, if `b` is given, for (1 + outcome A - outcome B) / 2.
absl::StatusOr<Interval> SeatedInterval(const SeatedBet& bet, std::span<const double> a,
                                        std::span<const double> b, double estimate,
                                        const RowDesign& design, Sides sides, Work& work);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_INTERVAL_UNIT_INTERVAL_H_
