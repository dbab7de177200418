#include "server/store/sqlite/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <span>
#include <string_view>

#include "absl/cleanup/cleanup.h"
#include "core/base/status.h"
#include "server/store/errors.h"
#include "server/store/sqlite/commit_witness.h"

namespace rankbound::server {
namespace {

bool SyncPath(const std::filesystem::path& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const bool synced = file >= 0 && fsync(file) == 0;
  if (file >= 0) close(file);
  return synced;
}

// 0 for a file that is missing.
uint64_t SizeOfFile(const std::string& path) {
  std::error_code error;
  const uint64_t size = std::filesystem::file_size(path, error);
  return error ? 0 : size;
}

// The page size times the page count, which SQLite's header has at the bytes 16 and 28.
uint64_t SizeInHeader(const std::string& path) {
  std::array<char, 32> header = {};
  std::ifstream(path, std::ios::binary).read(header.data(), header.size());
  const auto number = [&](size_t at, size_t length) {
    uint64_t value = 0;
    for (const unsigned char byte : std::span(header).subspan(at, length))
      value = value << 8 | byte;
    return value;
  };
  if (!std::string_view(header.data(), header.size()).starts_with("SQLite format 3")) return 0;
  return number(16, 2) * number(28, 4);
}

}  // namespace

std::string DatabasePath(const std::string& directory) { return directory + "/rankbound.db"; }

absl::StatusOr<std::shared_ptr<void>> LockDirectory(const std::string& directory) {
  std::error_code ignored;  // Opening the lock reports the same cause.
  std::filesystem::create_directories(directory, ignored);
  const int file = open((directory + "/lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (file < 0) {
    return Error(absl::StatusCode::kFailedPrecondition,
                 "cannot write to the data directory {}: {}; choose another with --data", directory,
                 std::strerror(errno));
  }
  const std::shared_ptr<void> lock(nullptr, [file](void*) { close(file); });
  if (flock(file, LOCK_EX | LOCK_NB) == 0) return lock;
  return Error(absl::StatusCode::kFailedPrecondition,
               "another rankbound-server is using the data directory {}; stop it, or choose "
               "another with --data. Replicas need --database",
               directory);
}

bool HasLog(const std::string& path) { return SizeOfFile(path + "-wal") > 0; }

void RemoveFilesBeside(const std::string& path) {
  for (const std::string& each : {path + "-wal", path + "-shm", CommitWitness::PathBeside(path)})
    unlink(each.c_str());
}

absl::Status NoRoomFor(const std::string& path) {
  return ResourceExhausted("there is no room to write {}; free some space on its disk", path);
}

absl::Status CheckFileIsWhole(const std::string& path) {
  const uint64_t size = SizeOfFile(path);
  if (size == 0) {
    return Error(absl::StatusCode::kDataLoss,
                 "{} is empty, so what it held is lost; restore a backup into a new directory, or "
                 "delete the file and any beside it to start afresh",
                 path);
  }
  // While there is a log, the missing pages may be in it.
  if (HasLog(path)) return absl::OkStatus();
  const uint64_t expected = SizeInHeader(path);
  if (size >= expected) return absl::OkStatus();
  return Error(
      absl::StatusCode::kDataLoss,
      "{} is damaged: it has {} bytes and should have {}; restore a backup into a new directory",
      path, size, expected);
}

absl::Status WriteNewFile(const std::string& path,
                          absl::FunctionRef<absl::Status(const std::string& partial)> write) {
  std::error_code error;
  if (std::filesystem::exists(path, error)) {
    return InvalidArgument("{} exists and is left as it is; choose a new place", path);
  }
  const std::string partial = fmt::format("{}.partial-{}", path, getpid());
  const auto remove_partial = [&] { unlink(partial.c_str()); };
  remove_partial();  // In a container, a process that crashed had the same id.
  const absl::Cleanup clean_up = remove_partial;
  if (const absl::Status status = write(partial); !status.ok())
    return status == DiskIsFull() ? NoRoomFor(path) : status;
  if (!SyncPath(partial) || rename(partial.c_str(), path.c_str()) != 0 ||
      !SyncPath(std::filesystem::absolute(path, error).parent_path())) {
    return Error(absl::StatusCode::kInternal, "cannot write {}: {}", path, std::strerror(errno));
  }
  return absl::OkStatus();
}

}  // namespace rankbound::server
