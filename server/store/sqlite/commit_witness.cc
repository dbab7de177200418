#include "server/store/sqlite/commit_witness.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <fstream>
#include <tuple>

#include "core/base/status.h"
#include "server/store/sqlite/migrations.h"

namespace rankbound::server {
namespace {

// A number and its checksum.
using Testimony = std::array<int64_t, 2>;

}  // namespace

absl::StatusOr<int64_t> CommitWitness::Count(SqliteConnection& writer) {
  return writer.QueryInteger(
      "UPDATE last_commit SET number = number + 1, time = strftime('%s') RETURNING number");
}

int64_t CommitWitness::LastSeenBeside(const std::string& database) {
  Testimony seen = {};
  std::ifstream(PathBeside(database), std::ios::binary)
      .read(reinterpret_cast<char*>(seen.data()), sizeof(seen));
  return seen[1] == Checksum({seen[0]}) ? seen[0] : 0;
}

absl::Status CommitWitness::CheckHolds(SqliteConnection& reader, const std::string& database,
                                       int64_t number) {
  int64_t held = 0;
  std::string since;
  RB_ASSIGN_OR_RETURN(const int64_t version, VersionOfSchema(reader));
  if (version >= 4) {
    RB_RETURN_IF_ERROR(reader.Query("SELECT number, datetime(time, 'unixepoch') FROM last_commit",
                                    {}, [&](const SqlRow& row) {
                                      held = row.Integer(0);
                                      if (held > 0)
                                        since = fmt::format(" from {} UTC on", row.String(1));
                                      return absl::OkStatus();
                                    }));
  }
  if (held >= number) return absl::OkStatus();
  return Error(
      absl::StatusCode::kDataLoss,
      "{0} lacks the last {1} that it acknowledged. Its log, {0}-wal, was cut, damaged or "
      "removed, or an older file has taken its place. Put the whole files back, or restore "
      "a backup into a new directory. To go on without what is lost, delete {2}, and send "
      "again all that was sent{3}",
      database, number - held == 1 ? "change" : fmt::format("{} changes", number - held),
      PathBeside(database), since);
}

CommitWitness::CommitWitness(const std::string& database)
    : file_(open(PathBeside(database).c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600)) {}

CommitWitness::~CommitWitness() {
  if (file_ >= 0) close(file_);
}

void CommitWitness::See(int64_t number) const {
  const Testimony seen = {number, Checksum({number})};
  std::ignore = pwrite(file_, seen.data(), sizeof(seen), 0);
}

}  // namespace rankbound::server
