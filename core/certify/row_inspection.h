#ifndef RANKBOUND_CORE_CERTIFY_ROW_INSPECTION_H_
#define RANKBOUND_CORE_CERTIFY_ROW_INSPECTION_H_

#include <cstdint>
#include <optional>

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/model/examples.h"
#include "core/sample/obstacle.h"

namespace rankbound {

// What the features show of rows that depend on each other. A model knows the copies of its
// training rows, however they are disguised.
struct RowFindings {
  // Rows were oversampled, interpolated, or copied with noise added.
  std::optional<Obstacle> obstacle;
  // Rows that repeat an earlier one more often than chance explains. They may be copies or separate
  // observations, so a bound must hold under both readings.
  int64_t repeated_rows = 0;
};

// By the rules of docs/samples.md, which no stored certificate depends on. With
// `repeats_are_genuine`, exact repeats are passed over.
absl::StatusOr<RowFindings> InspectRows(const Examples& examples, bool repeats_are_genuine,
                                        Work& work);

// One of those rules alone: whether the rows of a class lie in tight clumps, as noisy copies do.
absl::StatusOr<bool> HaveNearCopies(const Examples& examples, Work& work);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_CERTIFY_ROW_INSPECTION_H_
