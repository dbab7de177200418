#ifndef RANKBOUND_SERVER_COLUMNAR_ARROW_CHARGED_POOL_H_
#define RANKBOUND_SERVER_COLUMNAR_ARROW_CHARGED_POOL_H_

#include <arrow/memory_pool.h>

#include <string>

#include "core/base/mutex.h"
#include "core/table/memory_charge.h"

namespace rankbound::server {

// Charges the budget before Arrow allocates, since a small file can ask for any amount.
// Thread-safe.
class ChargedPool final : public arrow::MemoryPool {
 public:
  explicit ChargedPool(Work& work) : charge_(work, "decoding the table") {}

  arrow::Status Allocate(int64_t size, int64_t alignment, uint8_t** out) override {
    ARROW_RETURN_NOT_OK(Charge(size));
    return pool_.Allocate(size, alignment, out);
  }
  arrow::Status Reallocate(int64_t old_size, int64_t new_size, int64_t alignment,
                           uint8_t** at) override {
    ARROW_RETURN_NOT_OK(Charge(new_size));
    return pool_.Reallocate(old_size, new_size, alignment, at);
  }
  void Free(uint8_t* buffer, int64_t size, int64_t alignment) override {
    pool_.Free(buffer, size, alignment);
  }

  int64_t bytes_allocated() const override { return pool_.bytes_allocated(); }
  int64_t total_bytes_allocated() const override { return pool_.total_bytes_allocated(); }
  int64_t num_allocations() const override { return pool_.num_allocations(); }
  std::string backend_name() const override { return pool_.backend_name(); }

 private:
  arrow::Status Charge(int64_t more) {
    constexpr int64_t kMostBytes = int64_t{1} << 50;
    const MutexLock lock(mutex_);
    if (more >= 0 && more < kMostBytes && charge_.Cover(pool_.bytes_allocated() + more).ok())
      return arrow::Status::OK();
    return arrow::Status::OutOfMemory("beyond the budget");
  }

  arrow::ProxyMemoryPool pool_{arrow::system_memory_pool()};
  Mutex mutex_;
  MemoryCharge charge_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_COLUMNAR_ARROW_CHARGED_POOL_H_
