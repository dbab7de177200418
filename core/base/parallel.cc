#include "core/base/parallel.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <atomic>
#include <optional>
#include <thread>
#include <vector>

namespace rankbound {

size_t ThreadCount() {
  return tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
}

void SetThreadCount(size_t threads) {
  static auto& cap = *new std::optional<tbb::global_control>;
  cap.reset();
  if (threads > 0) cap.emplace(tbb::global_control::max_allowed_parallelism, threads);
}

void ParallelFor(size_t count, absl::FunctionRef<void(size_t)> task) {
  if (count <= 1) {
    if (count == 1) task(0);
    return;
  }
#ifdef __SANITIZE_THREAD__
  // ThreadSanitizer cannot see the synchronisation inside a prebuilt oneTBB.
  std::atomic<size_t> next = 0;
  std::vector<std::jthread> threads(ThreadCount());
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (size_t index = next++; index < count; index = next++) task(index);
    });
  }
#else
  // Isolation keeps a thread that waits here from picking up a long task of an outer loop.
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(size_t{0}, count, task); });
#endif
}

}  // namespace rankbound
