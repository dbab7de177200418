#ifndef RANKBOUND_CORE_SAMPLE_CLASS_KEYS_H_
#define RANKBOUND_CORE_SAMPLE_CLASS_KEYS_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "core/sample/tally.h"

namespace rankbound {

// Rows whose scores are at least `least` and not at least `limit`, which may be NaN for none. A
// score of NaN is in no range. A label other than 0 is positive.
struct RowsInRange {
  std::span<const double> scores;
  std::span<const uint8_t> labels;
  double least = 0;
  double limit = 0;
};

// Vector code reads and writes this many keys past the end of a class's own.
inline constexpr size_t kKeyPadding = 8;

// Index 0 is the negatives and 1 the positives.
std::array<size_t, 2> CountByClass(const RowsInRange& rows);

// Fills each span, which has the size that CountByClass gave, with the OrderKeys of its class.
void CopyKeysByClass(const RowsInRange& rows, std::array<std::span<uint64_t>, 2> keys);

// How many of the sorted keys equal the one before.
size_t CountRepeats(std::span<const uint64_t> keys);

// Writes the groups of the two classes' sorted keys from `out` on, and returns them. It needs room
// for MostGroups, and overwrites the padding.
std::span<ScoreGroup> MergeClasses(std::array<std::span<uint64_t>, 2> keys, ScoreGroup* out);

inline size_t MostGroups(std::array<size_t, 2> counts) {
  return counts[1] + std::min(counts[1] + 1, counts[0]);
}

}  // namespace rankbound

#endif  // RANKBOUND_CORE_SAMPLE_CLASS_KEYS_H_
