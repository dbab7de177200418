#include "server/app/common/limits.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "core/base/parallel.h"
#include "core/base/status.h"

namespace rankbound::server {
namespace {

void KeepLeast(int64_t value, std::optional<int64_t>& least) {
  if (value > 0) least = std::min(value, least.value_or(value));
}

// The numbers at the start of a file. One that is missing, or that says "max", is 0.
std::array<int64_t, 2> NumbersIn(const std::string& path) {
  std::array<int64_t, 2> numbers = {};
  std::ifstream(path) >> numbers[0] >> numbers[1];
  return numbers;
}

void KeepQuota(int64_t quota, int64_t period, ContainerLimits& limits) {
  if (period > 0) KeepLeast((quota + period - 1) / period, limits.cores);
}

}  // namespace

absl::Status Limits::CheckUpload(int64_t bytes) const {
  if (bytes <= max_upload_bytes) return absl::OkStatus();
  return ResourceExhausted(
      "the upload is larger than {} bytes (the server's --max-upload-bytes); compress it, or raise "
      "the limit",
      max_upload_bytes);
}

int64_t Limits::DefaultMemoryBudget() {
  const int64_t memory = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  return std::min(memory, ContainerLimits::Read().memory_bytes.value_or(memory)) / 4 * 3;
}

int64_t Limits::DefaultThreads() {
  const auto cores = static_cast<int64_t>(ThreadCount());
  return std::min(cores, ContainerLimits::Read().cores.value_or(cores));
}

ContainerLimits ContainerLimits::Read(const std::string& root) {
  ContainerLimits limits;
  const std::string groups = root + "/sys/fs/cgroup";
  // Version 1, as a container sees it.
  KeepLeast(NumbersIn(groups + "/memory/memory.limit_in_bytes")[0], limits.memory_bytes);
  KeepQuota(NumbersIn(groups + "/cpu/cpu.cfs_quota_us")[0],
            NumbersIn(groups + "/cpu/cpu.cfs_period_us")[0], limits);

  std::string own;
  std::ifstream memberships(root + "/proc/self/cgroup");
  for (std::string line; std::getline(memberships, line);) {
    if (line.starts_with("0::/")) own = line.substr(3);
  }
  for (;; own.erase(own.rfind('/'))) {
    KeepLeast(NumbersIn(groups + own + "/memory.max")[0], limits.memory_bytes);
    const auto [quota, period] = NumbersIn(groups + own + "/cpu.max");
    KeepQuota(quota, period, limits);
    if (own.empty()) return limits;
  }
}

}  // namespace rankbound::server
