#include "core/train/blas_threads.h"

#include <cblas.h>

#include "core/base/mutex.h"

// No header declares it, and a build of OpenBLAS without threads lacks it.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" [[gnu::weak]] int blas_thread_shutdown_();

namespace rankbound {
namespace {

struct BlasHolders {
  Mutex mutex;
  int count ABSL_GUARDED_BY(mutex) = 0;
  int threads_before ABSL_GUARDED_BY(mutex) = 1;
};

BlasHolders& TheBlasHolders() {
  static auto* const holders = new BlasHolders;
  return *holders;
}

// Setting the count, even to what it is, starts threads that were stopped.
void SetBlasThreads(int count) {
  if (openblas_get_num_threads() != count) openblas_set_num_threads(count);
}

}  // namespace

BlasOnOneThread::BlasOnOneThread() {
  BlasHolders& holders = TheBlasHolders();
  const MutexLock lock(holders.mutex);
  if (holders.count++ > 0) return;
  holders.threads_before = openblas_get_num_threads();
  SetBlasThreads(1);
}

BlasOnOneThread::~BlasOnOneThread() {
  BlasHolders& holders = TheBlasHolders();
  const MutexLock lock(holders.mutex);
  if (--holders.count == 0) SetBlasThreads(holders.threads_before);
}

void StopBlasThreads() {
  SetBlasThreads(1);
  if (blas_thread_shutdown_ != nullptr) blas_thread_shutdown_();
}

}  // namespace rankbound
