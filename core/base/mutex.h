#ifndef RANKBOUND_CORE_BASE_MUTEX_H_
#define RANKBOUND_CORE_BASE_MUTEX_H_

#include <mutex>

#include "absl/base/thread_annotations.h"

namespace rankbound {

// A std::mutex that clang can reason about: mark what it guards with ABSL_GUARDED_BY, and
// `./dev lint` checks every access. Wait on it with std::condition_variable_any.
//
// absl::Mutex would do the same, but ThreadSanitizer cannot see into a distribution's build of it.
class ABSL_LOCKABLE Mutex {
 public:
  void lock() ABSL_EXCLUSIVE_LOCK_FUNCTION() { mutex_.lock(); }
  void unlock() ABSL_UNLOCK_FUNCTION() { mutex_.unlock(); }
  bool try_lock() ABSL_EXCLUSIVE_TRYLOCK_FUNCTION(true) { return mutex_.try_lock(); }

 private:
  std::mutex mutex_;
};

// Holds a Mutex to the end of its scope.
class ABSL_SCOPED_LOCKABLE MutexLock {
 public:
  explicit MutexLock(Mutex& mutex) ABSL_EXCLUSIVE_LOCK_FUNCTION(mutex) : held_(mutex) {}
  // Takes over a mutex that try_lock has just locked.
  MutexLock(Mutex& mutex, std::adopt_lock_t adopt) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex)
      : held_(mutex, adopt) {}
  ~MutexLock() ABSL_UNLOCK_FUNCTION() {}

  // Lets go early.
  void Release() ABSL_UNLOCK_FUNCTION() { held_.unlock(); }

 private:
  std::unique_lock<Mutex> held_;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_BASE_MUTEX_H_
