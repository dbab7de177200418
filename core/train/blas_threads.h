#ifndef RANKBOUND_CORE_TRAIN_BLAS_THREADS_H_
#define RANKBOUND_CORE_TRAIN_BLAS_THREADS_H_

namespace rankbound {

// Holds OpenBLAS to one thread. The host process may share the library, so its setting comes back
// when the last holder ends. Hold one around any product of Eigen's matrices too.
class BlasOnOneThread {
 public:
  BlasOnOneThread();
  BlasOnOneThread(const BlasOnOneThread&) = delete;
  BlasOnOneThread& operator=(const BlasOnOneThread&) = delete;
  ~BlasOnOneThread();
};

// For the start of a program that has OpenBLAS to itself. The library starts a thread for each core
// as it loads, and they spin for longer than a small job takes.
void StopBlasThreads();

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TRAIN_BLAS_THREADS_H_
