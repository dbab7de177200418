#ifndef RANKBOUND_CORE_DRIFT_CHANGED_PAIRS_H_
#define RANKBOUND_CORE_DRIFT_CHANGED_PAIRS_H_

#include <array>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/model/examples.h"
#include "core/model/feature.h"

// A tree splits on one column at a time, so it finds a change in a correlation only by luck. These
// find such changes first, and make of each a column that a tree can split on.
namespace rankbound {

// Two features, of different columns, whose correlation differs between the tables.
struct ChangedPair {
  std::array<Feature, 2> features;
  // Of each feature, over both tables.
  std::array<double, 2> means;
  std::array<double, 2> deviations;
  double correlation = 0;
  double baseline_correlation = 0;
};

// A few pairs whose change stands out from that of all pairs, the clearest first. It reads a
// bounded part of `rows`, and no other row.
absl::StatusOr<std::vector<ChangedPair>> FindChangedPairs(std::span<const Column> columns,
                                                          const RowSet& rows, Work& work);

// For every row, the logarithm of how much likelier its two values are under the newer table's
// correlation than under the baseline's, were both normal. The column has no name.
absl::StatusOr<Column> EvidenceOfPair(const ChangedPair& pair, std::span<const Column> columns,
                                      Work& work);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_DRIFT_CHANGED_PAIRS_H_
