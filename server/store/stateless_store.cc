#include "server/store/stateless_store.h"

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace rankbound::server {
namespace {

absl::Status KeepsNothing() {
  return absl::FailedPreconditionError(
      "this server runs with --stateless and only evaluates; data sets, runs, models and monitors "
      "need one that runs with --data or --database");
}

class NoContents final : public ContentStore {
  absl::StatusOr<Content> AddChunk(Content, std::string_view) override { return KeepsNothing(); }
  absl::StatusOr<std::optional<std::string>> Chunk(int64_t, int64_t) override {
    return KeepsNothing();
  }
  absl::Status Remove(int64_t) override { return KeepsNothing(); }
  absl::Status RemoveAbandoned(GoOn) override { return KeepsNothing(); }
};

class NoResources final : public ResourceStore {
 public:
  using ResourceStore::ResourceStore;

 private:
  absl::Status Revise(std::string_view, Reviser) override { return KeepsNothing(); }
  absl::StatusOr<std::string> Get(std::string_view) override { return KeepsNothing(); }
  absl::StatusOr<std::optional<std::string>> FindByRequestId(std::string_view,
                                                             std::string_view) override {
    return KeepsNothing();
  }
  absl::Status List(std::string_view, std::string_view, int64_t, BodyVisitor) override {
    return KeepsNothing();
  }
  absl::StatusOr<std::vector<std::string>> Names() override { return KeepsNothing(); }
  absl::Status Newest(std::string_view, int64_t, BodyVisitor) override { return KeepsNothing(); }
  absl::Status Apply(const std::vector<ResourceChange>&) override { return KeepsNothing(); }
  absl::StatusOr<Content> Erase(std::string_view) override { return KeepsNothing(); }
  absl::StatusOr<Content> ContentOf(std::string_view) override { return KeepsNothing(); }
};

class NoMonitors final : public MonitorStore {
  absl::Status Commit(std::string_view, const MonitorChange&) override { return KeepsNothing(); }
  absl::Status Delete(std::string_view) override { return KeepsNothing(); }
  absl::StatusOr<std::shared_ptr<void>> TakeTurn(std::string_view, bool) override {
    return KeepsNothing();
  }
  absl::Status RemoveDeleted(GoOn) override { return KeepsNothing(); }
  absl::StatusOr<std::map<std::string, MonitorVersion>> Versions() override {
    return KeepsNothing();
  }
  absl::StatusOr<MonitorVersion> VersionOf(std::string_view) override { return KeepsNothing(); }
  absl::StatusOr<StoredMonitor> Load(std::string_view, int64_t, Work&) override {
    return KeepsNothing();
  }
  absl::Status CheckMarks(std::string_view) override { return KeepsNothing(); }
  absl::Status VisitPages(std::string_view, int64_t, int64_t, BytesVisitor) override {
    return KeepsNothing();
  }
  absl::Status VisitSmallPages(std::string_view, int64_t, int64_t, BytesVisitor) override {
    return KeepsNothing();
  }
  absl::Status VisitBlocks(std::string_view, int64_t, std::span<const int64_t>,
                           BytesVisitor) override {
    return KeepsNothing();
  }
  absl::StatusOr<std::optional<std::string>> Mark(std::string_view, std::string_view) override {
    return KeepsNothing();
  }
  absl::StatusOr<FirstFormatRecords> LoadFirstFormat(std::string_view) override {
    return KeepsNothing();
  }
};

class NoStore final : public Store {
  absl::Status CheckStateful() const override { return KeepsNothing(); }
  ResourceStore& resources() override { return resources_; }
  ContentStore& contents() override { return contents_; }
  MonitorStore& monitors() override { return monitors_; }
  LeaseStore& leases() override { return leases_; }

  NoContents contents_;
  NoResources resources_{contents_};
  NoMonitors monitors_;
  SoleOwner leases_;
};

}  // namespace

std::unique_ptr<Store> StatelessStore() { return std::make_unique<NoStore>(); }

}  // namespace rankbound::server
