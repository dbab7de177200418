#ifndef RANKBOUND_TESTS_SERVER_FAULTY_STORE_H_
#define RANKBOUND_TESTS_SERVER_FAULTY_STORE_H_

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "server/store/store.h"

namespace rankbound::server {

// A real store whose monitors refuse every change while `full` is set.
class FaultyStore final : public Store, private MonitorStore {
 public:
  FaultyStore(std::unique_ptr<Store> real, const std::atomic<bool>& full,
              std::function<void()> before_commit = nullptr)
      : real_(std::move(real)), full_(full), before_commit_(std::move(before_commit)) {}

  ResourceStore& resources() override { return real_->resources(); }
  ContentStore& contents() override { return real_->contents(); }
  MonitorStore& monitors() override { return *this; }
  LeaseStore& leases() override { return real_->leases(); }
  bool is_shared() const override { return real_->is_shared(); }

 private:
  absl::Status Commit(std::string_view name, const MonitorChange& change) override {
    if (before_commit_ != nullptr) before_commit_();
    if (full_) return absl::ResourceExhaustedError("an injected fault");
    return real_->monitors().Commit(name, change);
  }
  absl::Status Delete(std::string_view name) override { return real_->monitors().Delete(name); }
  absl::StatusOr<std::shared_ptr<void>> TakeTurn(std::string_view name, bool waits) override {
    return real_->monitors().TakeTurn(name, waits);
  }
  absl::Status RemoveDeleted(GoOn go_on) override { return real_->monitors().RemoveDeleted(go_on); }
  absl::StatusOr<std::map<std::string, MonitorVersion>> Versions() override {
    return real_->monitors().Versions();
  }
  absl::StatusOr<MonitorVersion> VersionOf(std::string_view name) override {
    return real_->monitors().VersionOf(name);
  }
  absl::StatusOr<StoredMonitor> Load(std::string_view name, int64_t since, Work& work) override {
    return real_->monitors().Load(name, since, work);
  }
  absl::Status CheckMarks(std::string_view name) override {
    return real_->monitors().CheckMarks(name);
  }
  absl::Status VisitPages(std::string_view name, int64_t window, int64_t last_revision,
                          BytesVisitor visit) override {
    return real_->monitors().VisitPages(name, window, last_revision, visit);
  }
  absl::Status VisitSmallPages(std::string_view name, int64_t window, int64_t last_revision,
                               BytesVisitor visit) override {
    return real_->monitors().VisitSmallPages(name, window, last_revision, visit);
  }
  absl::Status VisitBlocks(std::string_view name, int64_t run, std::span<const int64_t> blocks,
                           BytesVisitor visit) override {
    return real_->monitors().VisitBlocks(name, run, blocks, visit);
  }
  absl::StatusOr<std::optional<std::string>> Mark(std::string_view name,
                                                  std::string_view key) override {
    return real_->monitors().Mark(name, key);
  }
  absl::StatusOr<FirstFormatRecords> LoadFirstFormat(std::string_view name) override {
    return real_->monitors().LoadFirstFormat(name);
  }

  const std::unique_ptr<Store> real_;
  const std::atomic<bool>& full_;
  const std::function<void()> before_commit_;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_TESTS_SERVER_FAULTY_STORE_H_
