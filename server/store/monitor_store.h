#ifndef RANKBOUND_SERVER_STORE_MONITOR_STORE_H_
#define RANKBOUND_SERVER_STORE_MONITOR_STORE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "server/store/errors.h"

namespace rankbound::server {

// One step in a monitor's life.
struct MonitorChange {
  struct Page {
    int64_t number = 0;
    std::string receipt;
    std::string_view rows;
  };
  struct Reading {
    std::string segment;
    int64_t window_start = 0;
    std::string body;
  };

  std::string state;
  std::optional<Page> page;
  std::vector<Reading> readings;
  int64_t keep_pages_from = 0;
  int64_t keep_readings_from = 0;
};

struct ReadingRange {
  std::string segment;
  int64_t first_start = 0;
  int64_t last_start = 0;
  bool newest_first = false;
  int64_t limit = 0;
};

// Monitors, their pages of rows and their readings. Each method is one transaction. Thread-safe.
class MonitorStore {
 public:
  // Takes a page's receipt and its rows.
  using PageVisitor = absl::FunctionRef<absl::Status(std::string_view, std::string_view)>;

  virtual ~MonitorStore() = default;

  // Creates the monitor if need be. Returns once the change is on disk. A page's number, and a
  // reading's segment and window, can be stored only once.
  virtual absl::Status Commit(std::string_view name, const MonitorChange& change) = 0;
  virtual absl::Status Delete(std::string_view name) = 0;

  virtual absl::StatusOr<std::vector<std::string>> Names() = 0;
  virtual absl::StatusOr<std::string> State(std::string_view name) = 0;
  // Oldest first. `visit` must not call the store.
  virtual absl::Status VisitPages(std::string_view name, PageVisitor visit) = 0;
  virtual absl::StatusOr<std::vector<std::string>> Readings(std::string_view name,
                                                            const ReadingRange& range) = 0;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_STORE_MONITOR_STORE_H_
