#include "server/app/monitor/storage/monitor_memory.h"

#include <algorithm>

#include "core/base/status.h"
#include "server/store/errors.h"

namespace rankbound::server {

absl::Status MonitorMemory::Charge::Add(int64_t bytes, Use use, std::string_view name) {
  if (bytes <= 0) return absl::OkStatus();
  const int64_t limit = memory_.limit();
  const bool fits = (memory_.used_ += bytes) <= (use == Use::kLoading ? limit + limit / 4 : limit);
  absl::Status status =
      fits
          ? memory_.budget_.Take(bytes, name)
          : ResourceExhausted(
                "{} does not fit in the {} MiB that monitors may hold, which is half of the memory "
                "budget; delete a monitor, shorten a `retention`, or raise the server's "
                "`limits.memory_budget`",
                name, limit >> 20);
  if (status.ok()) {
    bytes_ += bytes;
  } else {
    memory_.used_ -= bytes;
    // Calls have filled the budget for the moment, which is no fault of the monitor's.
    if (fits && use == Use::kLoading) return TryAgain(status);
  }
  return status;
}

void MonitorMemory::Charge::ShrinkTo(int64_t bytes) {
  const int64_t spare = std::max<int64_t>(bytes_ - bytes, 0);
  bytes_ -= spare;
  memory_.used_ -= spare;
  memory_.budget_.Return(spare);
}

}  // namespace rankbound::server
