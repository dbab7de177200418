#include "server/app/common/limits.h"

#include <filesystem>
#include <fstream>
#include <map>
#include <optional>
#include <string>

#include "gtest/gtest.h"
#include "tests/support/scratch_directory.h"

namespace rankbound::server {
namespace {

ContainerLimits LimitsOfFiles(const std::map<std::string, std::string>& files) {
  const ScratchDirectory root;
  for (const auto& [path, text] : files) {
    std::filesystem::create_directories(std::filesystem::path(root / path).parent_path());
    std::ofstream(root / path) << text << "\n";
  }
  return ContainerLimits::Read(root / "");
}

TEST(ContainerLimits, AQuotaIsRoundedUpToCores) {
  EXPECT_EQ(LimitsOfFiles({{"sys/fs/cgroup/cpu.max", "150000 100000"}}).cores, 2);
  EXPECT_EQ(LimitsOfFiles({{"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000"},
                           {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000"}})
                .cores,
            1);
}

TEST(ContainerLimits, NoLimitIsNotZero) {
  const ContainerLimits limits = LimitsOfFiles({{"sys/fs/cgroup/cpu.max", "max 100000"},
                                                {"sys/fs/cgroup/memory.max", "max"},
                                                {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1"},
                                                {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000"}});
  EXPECT_EQ(limits.cores, std::nullopt);
  EXPECT_EQ(limits.memory_bytes, std::nullopt);
}

TEST(ContainerLimits, TheLeastOfTheGroupAndThoseAboveItCounts) {
  const ContainerLimits limits = LimitsOfFiles({{"proc/self/cgroup", "0::/a/b"},
                                                {"sys/fs/cgroup/a/cpu.max", "300000 100000"},
                                                {"sys/fs/cgroup/a/b/cpu.max", "800000 100000"},
                                                {"sys/fs/cgroup/a/b/memory.max", "4096"}});
  EXPECT_EQ(limits.cores, 3);
  EXPECT_EQ(limits.memory_bytes, 4096);
}

}  // namespace

}  // namespace rankbound::server
