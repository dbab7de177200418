#ifndef RANKBOUND_SERVER_APP_MONITOR_STORAGE_PENDING_CHANGE_H_
#define RANKBOUND_SERVER_APP_MONITOR_STORAGE_PENDING_CHANGE_H_

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "server/store/store.h"

namespace rankbound::server {

// Gathers the changes of several batches into one, and shows each batch the store as it will be
// once those before it are committed: with their pages, their ids and their marks. It serves one
// monitor.
class PendingChange final : public Store, private MonitorStore {
 public:
  PendingChange(Store& real, MonitorChange& change) : real_(real), change_(change) {}

  // `step` has the same revision, and so its run has replaced that of the steps before.
  void Add(MonitorChange step);

  ResourceStore& resources() override { return real_.resources(); }
  ContentStore& contents() override { return real_.contents(); }
  MonitorStore& monitors() override { return *this; }
  LeaseStore& leases() override { return real_.leases(); }
  bool is_shared() const override { return real_.is_shared(); }

 private:
  absl::Status VisitPages(std::string_view name, int64_t window, int64_t last_revision,
                          BytesVisitor visit) override;
  absl::Status VisitBlocks(std::string_view name, int64_t run, std::span<const int64_t> blocks,
                           BytesVisitor visit) override;
  absl::StatusOr<std::optional<std::string>> Mark(std::string_view name,
                                                  std::string_view key) override;

  // A batch has no use for the rest.
  static absl::Status NotForABatch() { return absl::InternalError("a batch only reads its rows"); }
  absl::Status Commit(std::string_view, const MonitorChange&) override { return NotForABatch(); }
  absl::StatusOr<std::shared_ptr<void>> TakeTurn(std::string_view, bool) override {
    return NotForABatch();
  }
  absl::Status Delete(std::string_view) override { return NotForABatch(); }
  absl::Status RemoveDeleted(GoOn) override { return NotForABatch(); }
  absl::StatusOr<std::map<std::string, MonitorVersion>> Versions() override {
    return NotForABatch();
  }
  absl::StatusOr<MonitorVersion> VersionOf(std::string_view) override { return NotForABatch(); }
  absl::StatusOr<StoredMonitor> Load(std::string_view, int64_t, Work&) override {
    return NotForABatch();
  }
  absl::Status VisitSmallPages(std::string_view, int64_t, int64_t, BytesVisitor) override {
    return NotForABatch();
  }
  absl::Status CheckMarks(std::string_view) override { return NotForABatch(); }
  absl::StatusOr<FirstFormatRecords> LoadFirstFormat(std::string_view) override {
    return NotForABatch();
  }

  Store& real_;
  MonitorChange& change_;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_STORAGE_PENDING_CHANGE_H_
