#ifndef RANKBOUND_CORE_SAMPLE_ROW_CHECKS_H_
#define RANKBOUND_CORE_SAMPLE_ROW_CHECKS_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "absl/status/status.h"

namespace rankbound {

// Each returns INVALID_ARGUMENT that names the first row at fault, counting from 1.

// `what` is a plural, such as "weights". Also refuses 2^32 rows or more.
absl::Status CheckOnePerLabel(size_t size, size_t labels, std::string_view what);
absl::Status CheckScores(std::span<const double> scores);
absl::Status CheckWeights(std::span<const double> weights);
// Whole numbers from 0 up, whose sum a double holds exactly.
absl::Status CheckCounts(std::span<const double> counts);
absl::Status CheckBothClasses(double positives, double negatives);
// Never OK: why one class has no mass. `what` is "weight" or "count".
absl::Status WeightlessClass(std::span<const uint8_t> labels, bool positive, std::string_view what);

bool AreZeroOrOne(std::span<const uint8_t> labels);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_SAMPLE_ROW_CHECKS_H_
