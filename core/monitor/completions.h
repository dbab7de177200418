#ifndef RANKBOUND_CORE_MONITOR_COMPLETIONS_H_
#define RANKBOUND_CORE_MONITOR_COMPLETIONS_H_

#include <span>

#include "core/base/delta.h"

namespace rankbound {

// Holds the AUC of these rows however those in `waiting` turn out: each may become a positive,
// become a negative or stay unlabelled. It assumes nothing. Each span is sorted from the lowest
// score up. O(N).
Interval AucOverCompletions(std::span<const double> positives, std::span<const double> negatives,
                            std::span<const double> waiting);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_MONITOR_COMPLETIONS_H_
