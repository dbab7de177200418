#ifndef RANKBOUND_CORE_CERTIFY_STREAMS_H_
#define RANKBOUND_CORE_CERTIFY_STREAMS_H_

#include <cstdint>

#include "core/base/random.h"

namespace rankbound {

// The uses of a run's seed. Each has a stream of its own, so that no draw depends on another.
// Stored certificates replay them: the numbers never change.
enum class SeedUse : uint64_t {
  kSubjectRows = 1,
  kSplit = 2,
  kSearchPairs = 3,
  kEstimatePairs = 4,
  kRademacherSigns = 5,  // No longer drawn.
  kLandmarks = 6,
  kFolds = 7,
  kDescentPairs = 8,
  kShiftTraining = 9,
  kValueTables = 10,
};

inline Random StreamFor(uint64_t seed, SeedUse use) {
  return Random(seed, static_cast<uint64_t>(use));
}

}  // namespace rankbound

#endif  // RANKBOUND_CORE_CERTIFY_STREAMS_H_
