#ifndef RANKBOUND_SERVER_APP_CALL_SWEEPER_H_
#define RANKBOUND_SERVER_APP_CALL_SWEEPER_H_

#include <condition_variable>
#include <functional>
#include <list>
#include <thread>

#include "core/base/mutex.h"

namespace rankbound::server {

// One thread that looks after every open watch, stream and connection twenty times a second, so
// that none of them needs a thread of its own. It sleeps while there are none. Thread-safe.
class Sweeper {
 public:
  // Must not block. Returns whether to be called again.
  using Check = std::function<bool()>;

  ~Sweeper();

  void Add(Check check);

 private:
  void Loop();
  // Sleeps until the next sweep, and moves the new checks into `checks`. False once stopped.
  bool AwaitSweep(std::list<Check>& checks);

  Mutex mutex_;
  std::condition_variable_any woken_;
  std::list<Check> added_ ABSL_GUARDED_BY(mutex_);
  bool stopped_ ABSL_GUARDED_BY(mutex_) = false;
  std::jthread thread_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_CALL_SWEEPER_H_
