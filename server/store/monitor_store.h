#ifndef RANKBOUND_SERVER_STORE_MONITOR_STORE_H_
#define RANKBOUND_SERVER_STORE_MONITOR_STORE_H_

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "server/store/content_store.h"
#include "server/store/errors.h"

namespace rankbound::server {

// Which state of a monitor is stored.
struct MonitorVersion {
  bool operator==(const MonitorVersion&) const = default;

  // Tells a monitor from the deleted ones that had its name.
  int64_t lineage = 0;
  int64_t revision = 0;
};

// One step in a monitor's life. The store treats every body as plain bytes.
struct MonitorChange {
  struct OfWindow {
    int64_t window = 0;
    std::string bytes;
  };
  // Never changed once it is stored. Its number is the change's revision.
  struct IdRun {
    std::string filter;
    std::vector<std::string> blocks;  // Fewer than 2^24.
  };
  // Takes the place of the newest pages that a window got up to a revision, and has that revision.
  struct MergedPage {
    int64_t window = 0;
    int64_t revision = 0;
    int64_t replaced = 0;  // How many.
    std::string bytes;
  };
  struct Mark {
    std::string key;
    int64_t time = 0;
    std::string body;
  };

  // One more than the stored revision. A new monitor starts with 1.
  int64_t revision = 0;
  std::string state;
  std::vector<OfWindow> windows;  // Each replaces its window's body.
  std::vector<OfWindow> pages;    // Each is added to its window's pages.
  std::vector<MergedPage> merged_pages;
  std::optional<IdRun> run;
  std::vector<Mark> marks;  // Each replaces the one with its key.

  // What to remove. A window, page or mark of this very change is not spared.
  std::vector<int64_t> dropped_runs;
  int64_t keep_windows_from = 0;
  int64_t keep_pages_from = 0;  // A window.
  int64_t keep_marks_from = 0;  // A time.
  bool drop_first_format = false;

  int64_t lineage = 0;  // Chosen with the first revision, and then the same.
};

// The part of a monitor that a server holds in memory, or what has changed of it.
struct StoredMonitor {
  MonitorVersion version;
  std::string state;
  int64_t first_window = 0;                // All before it have been dropped.
  std::vector<std::string> windows;        // In order.
  std::map<int64_t, std::string> filters;  // By the number of their run.
};

// What release 0.1.0 kept beside a monitor's state.
struct FirstFormatRecords {
  struct Page {
    std::string receipt;
    std::string rows;
  };

  std::vector<Page> pages;            // Oldest first.
  std::vector<std::string> readings;  // In order of window.
};

// Monitors with their windows, rows and ids. Each method is one transaction. Thread-safe.
class MonitorStore {
 public:
  // Must not call the store.
  using BytesVisitor = absl::FunctionRef<absl::Status(std::string_view)>;

  virtual ~MonitorStore() = default;

  // Returns once the change is on disk. ABORTED if its revision does not follow the stored one, so
  // that two writers cannot overwrite each other.
  virtual absl::Status Commit(std::string_view name, const MonitorChange& change) = 0;
  // Makes other processes wait for their turn until the result is destroyed, so that they do not
  // work out changes that Commit would refuse. It saves work, and Commit does not rely on it.
  // Unless it `waits`, it is ALREADY_EXISTS while another has the turn.
  virtual absl::StatusOr<std::shared_ptr<void>> TakeTurn(std::string_view name, bool waits) = 0;

  // The monitor is gone at once, and RemoveDeleted frees its room.
  virtual absl::Status Delete(std::string_view name) = 0;
  // Many transactions, each too short to hold up a writer or to need much free space.
  virtual absl::Status RemoveDeleted(GoOn go_on) = 0;

  virtual absl::StatusOr<std::map<std::string, MonitorVersion>> Versions() = 0;
  virtual absl::StatusOr<MonitorVersion> VersionOf(std::string_view name) = 0;
  // The state, and the windows and filters that were stored after the revision `since`. Their bytes
  // are charged to `work`.
  virtual absl::StatusOr<StoredMonitor> Load(std::string_view name, int64_t since, Work& work) = 0;

  // The pages that the changes up to `last_revision` gave a window, newest first.
  virtual absl::Status VisitPages(std::string_view name, int64_t window, int64_t last_revision,
                                  BytesVisitor visit) = 0;
  // The first of those, as long as they are small, and up to a few thousand.
  virtual absl::Status VisitSmallPages(std::string_view name, int64_t window, int64_t last_revision,
                                       BytesVisitor visit) = 0;
  // In the order asked for. ABORTED if the run has been dropped.
  virtual absl::Status VisitBlocks(std::string_view name, int64_t run,
                                   std::span<const int64_t> blocks, BytesVisitor visit) = 0;
  virtual absl::StatusOr<std::optional<std::string>> Mark(std::string_view name,
                                                          std::string_view key) = 0;
  // Reads every mark, and fails if one is damaged.
  virtual absl::Status CheckMarks(std::string_view name) = 0;

  virtual absl::StatusOr<FirstFormatRecords> LoadFirstFormat(std::string_view name) = 0;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_STORE_MONITOR_STORE_H_
