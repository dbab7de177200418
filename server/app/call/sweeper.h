#ifndef RANKBOUND_SERVER_APP_CALL_SWEEPER_H_
#define RANKBOUND_SERVER_APP_CALL_SWEEPER_H_

#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>
#include <thread>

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

  std::mutex mutex_;
  std::condition_variable woken_;
  std::list<Check> added_;
  bool stopped_ = false;
  std::thread thread_;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_CALL_SWEEPER_H_
