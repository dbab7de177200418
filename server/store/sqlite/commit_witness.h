#ifndef RANKBOUND_SERVER_STORE_SQLITE_COMMIT_WITNESS_H_
#define RANKBOUND_SERVER_STORE_SQLITE_COMMIT_WITNESS_H_

#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "server/store/sqlite/connection.h"

namespace rankbound::server {

// SQLite takes a log that was cut, damaged or removed for one that ends early. So the database
// counts its commits, and a small file beside it has the count too. The file is written once a
// commit is on disk and is never synced, so it may be behind the database, but is never ahead of a
// whole one.
class CommitWitness {
 public:
  static std::string PathBeside(const std::string& database) { return database + "-acknowledged"; }

  // Counts the transaction that is open, and returns its number.
  static absl::StatusOr<int64_t> Count(SqliteConnection& writer);
  // The number of the last commit that the file knows of, or 0.
  static int64_t LastSeenBeside(const std::string& database);
  // DATA_LOSS if the database lacks that commit.
  static absl::Status CheckHolds(SqliteConnection& reader, const std::string& database,
                                 int64_t number);

  explicit CommitWitness(const std::string& database);
  CommitWitness(const CommitWitness&) = delete;
  CommitWitness& operator=(const CommitWitness&) = delete;
  ~CommitWitness();

  // A failure, as on a full disk, only leaves the file behind.
  void See(int64_t number) const;

 private:
  const int file_;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_STORE_SQLITE_COMMIT_WITNESS_H_
