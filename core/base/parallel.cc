#include "core/base/parallel.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <atomic>
#include <future>
#include <optional>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"

namespace rankbound {
namespace {

#ifdef __SANITIZE_THREAD__
// ThreadSanitizer cannot see the synchronisation inside a prebuilt oneTBB.
bool has_pool = false;
#else
bool has_pool = true;
#endif
std::atomic<size_t> thread_cap = 0;

void RunOnNewThreads(size_t count, absl::FunctionRef<void(size_t)> task) {
  thread_local bool is_in_a_loop = false;
  std::atomic<size_t> next = 0;
  const auto take_tasks = [&] {
    const absl::Cleanup restore = [was = std::exchange(is_in_a_loop, true)] { is_in_a_loop = was; };
    for (size_t index = next++; index < count; index = next++) task(index);
  };
  std::vector<std::future<void>> others(is_in_a_loop ? 0 : std::min(count, ThreadCount()) - 1);
  for (std::future<void>& other : others) other = std::async(std::launch::async, take_tasks);
  take_tasks();
  for (std::future<void>& other : others) other.get();
}

}  // namespace

size_t ThreadCount() {
  static const size_t cores = tbb::info::default_concurrency();
  return thread_cap > 0 ? thread_cap.load() : cores;
}

void SetThreadCount(size_t threads) {
  thread_cap = threads;
  if (!has_pool) return;
  static auto& cap = *new std::optional<tbb::global_control>;
  cap.reset();
  if (threads > 0) cap.emplace(tbb::global_control::max_allowed_parallelism, threads);
}

void AbandonThreadPool() { has_pool = false; }

void ParallelFor(size_t count, absl::FunctionRef<void(size_t)> task) {
  if (count <= 1) {
    if (count == 1) task(0);
    return;
  }
  if (!has_pool) return RunOnNewThreads(count, task);
  // Isolation keeps a thread that waits here from picking up a long task of an outer loop.
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(size_t{0}, count, task); });
}

}  // namespace rankbound
