#ifndef RANKBOUND_CORE_TABLE_MEMORY_CHARGE_H_
#define RANKBOUND_CORE_TABLE_MEMORY_CHARGE_H_

#include <vector>

#include "core/base/status.h"
#include "core/base/work.h"

namespace rankbound {

// The budget's share of a buffer that grows. It is returned on destruction.
class MemoryCharge {
 public:
  MemoryCharge(Work& work, std::string_view purpose) : work_(work), purpose_(purpose) {}

  // Makes sure that `bytes` in all are charged.
  absl::Status Cover(size_t bytes) {
    if (bytes <= charged_) return absl::OkStatus();
    const size_t more = bytes - charged_ + bytes / 64;
    RB_ASSIGN_OR_RETURN(Work::Lease lease, work_.Borrow(static_cast<int64_t>(more), purpose_));
    leases_.push_back(std::move(lease));
    charged_ += more;
    return absl::OkStatus();
  }

  void Release() {
    leases_.clear();
    charged_ = 0;
  }

 private:
  Work& work_;
  std::string_view purpose_;
  std::vector<Work::Lease> leases_;
  size_t charged_ = 0;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_MEMORY_CHARGE_H_
