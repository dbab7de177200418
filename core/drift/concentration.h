#ifndef RANKBOUND_CORE_DRIFT_CONCENTRATION_H_
#define RANKBOUND_CORE_DRIFT_CONCENTRATION_H_

#include <span>

#include "core/drift/stacked_rows.h"
#include "core/figure/figure.h"

namespace rankbound {

// How much of one table lies in a few grades.
struct Concentration {
  // `shares` are the grades' shares of the table, and `design` is that of both tables' rows. The
  // bounds hold for any number of grades, seen or not, and are derived in docs/drift.md. Weights
  // leave only the approximate intervals.
  static Concentration Of(std::span<const double> shares, const TableMasses& table,
                          const RowDesign& design);

  Figure herfindahl;  // The sum of the squared shares.
  Figure largest_share;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_DRIFT_CONCENTRATION_H_
