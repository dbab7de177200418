#include "server/app/common/limits.h"

#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "core/base/status.h"

namespace rankbound::server {

absl::Status Limits::CheckUpload(int64_t bytes) const {
  if (bytes <= max_upload_bytes) return absl::OkStatus();
  return ResourceExhausted(
      "the upload is larger than {} bytes (the server's --max-upload-bytes); compress it, or raise "
      "the limit",
      max_upload_bytes);
}

int64_t Limits::DefaultMemoryBudget() {
  int64_t memory = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  for (const char* cgroup_limit :
       {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    if (int64_t limit = 0; std::ifstream(cgroup_limit) >> limit) memory = std::min(memory, limit);
  }
  return memory / 4 * 3;
}

}  // namespace rankbound::server
