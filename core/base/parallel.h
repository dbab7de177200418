#ifndef RANKBOUND_CORE_BASE_PARALLEL_H_
#define RANKBOUND_CORE_BASE_PARALLEL_H_

#include <algorithm>
#include <cstddef>

#include "absl/functional/function_ref.h"

namespace rankbound {

// How many tasks can run at once. A result must never depend on it.
size_t ThreadCount();

// Caps the threads of all later parallel work in this process; 0 lifts the cap.
void SetThreadCount(size_t threads);

// For a forked process, in which the pool's threads are gone and its locks may be held. From then
// on each loop starts threads of its own.
void AbandonThreadPool();

// Calls task(0) .. task(count - 1) on all cores, the calling thread included, and waits for them.
void ParallelFor(size_t count, absl::FunctionRef<void(size_t)> task);

// Cuts 0 .. size into ranges of `grain` and calls task(begin, end) on each. The cuts do not depend
// on the thread count, so sums kept by range and added in order are reproducible.
inline void ParallelRanges(size_t size, size_t grain,
                           absl::FunctionRef<void(size_t, size_t)> task) {
  ParallelFor((size + grain - 1) / grain,
              [&](size_t range) { task(range * grain, std::min(size, (range + 1) * grain)); });
}

}  // namespace rankbound

#endif  // RANKBOUND_CORE_BASE_PARALLEL_H_
