#ifndef RANKBOUND_SERVER_APP_MONITOR_STORAGE_MONITOR_MEMORY_H_
#define RANKBOUND_SERVER_APP_MONITOR_STORAGE_MONITOR_MEMORY_H_

#include <atomic>
#include <cstdint>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "core/base/work.h"

namespace rankbound::server {

// The part of the memory budget that monitors hold for as long as they exist. It is capped, so that
// they never leave calls without room. Thread-safe.
class MonitorMemory {
 public:
  // Stored rows cannot be refused, so loading may go a little further than new rows may.
  enum class Use { kNewRows, kLoading };

  // Bytes that go back when it is destroyed. Not thread-safe.
  class Charge {
   public:
    explicit Charge(MonitorMemory& memory) : memory_(memory) {}
    Charge(const Charge&) = delete;
    Charge& operator=(const Charge&) = delete;
    ~Charge() { ShrinkTo(0); }

    // `name` is that of the monitor.
    absl::Status Add(int64_t bytes, Use use, std::string_view name);
    void TakeOver(Charge& other) { bytes_ += std::exchange(other.bytes_, 0); }
    void ShrinkTo(int64_t bytes);

   private:
    MonitorMemory& memory_;
    int64_t bytes_ = 0;
  };

  explicit MonitorMemory(MemoryBudget& budget) : budget_(budget) {}

  int64_t used() const { return used_; }
  int64_t limit() const { return budget_.limit() / 2; }

 private:
  MemoryBudget& budget_;
  std::atomic<int64_t> used_ = 0;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_STORAGE_MONITOR_MEMORY_H_
