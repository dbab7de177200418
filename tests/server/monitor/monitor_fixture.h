#ifndef RANKBOUND_TESTS_SERVER_MONITOR_MONITOR_FIXTURE_H_
#define RANKBOUND_TESTS_SERVER_MONITOR_MONITOR_FIXTURE_H_

#include "absl/status/statusor.h"
#include "server/app/monitor/serving/monitors.h"
#include "tests/server/application_fixture.h"
#include "tests/server/faulty_store.h"

namespace rankbound::server {

// Calls on the monitor "m".
class MonitorFixture : public ApplicationFixture {
 protected:
  static constexpr int64_t kHour = 3600;
  static constexpr int64_t kOneDay = 24 * kHour;

  std::unique_ptr<Store> OpenStore() override {
    return std::make_unique<FaultyStore>(ApplicationFixture::OpenStore(), disk_is_full_);
  }

  absl::StatusOr<v1::Monitor> Create(std::string_view settings = "{}", const std::string& id = "m",
                                     const std::string& request_id = "") {
    v1::CreateMonitorRequest request;
    request.set_monitor_id(id);
    request.set_request_id(request_id);
    *request.mutable_settings() = FromJson<v1::MonitorSettings>(settings);
    return app().monitors().Create(request, unlimited_);
  }

  // Each RowsOfHoursAgo() is then a window of its own, which has closed.
  absl::StatusOr<v1::Monitor> CreateHourly(std::string_view settings = "{}") {
    v1::CreateMonitorRequest request;
    request.set_monitor_id("m");
    *request.mutable_settings() = FromJson<v1::MonitorSettings>(settings);
    request.mutable_settings()->mutable_window()->set_seconds(kHour);
    return app().monitors().Create(request, unlimited_);
  }

  absl::StatusOr<v1::AppendResponse> Append(v1::AppendRequest request) {
    request.set_name("m");
    return Send(app().monitors(), &Monitors::Append, request);
  }
  absl::StatusOr<v1::AppendResponse> Append(std::string_view json) {
    return Append(FromJson<v1::AppendRequest>(json));
  }

  // 34 positives and 66 negatives, whose AUC is `direction` > 0 ? 1 : 0.
  static v1::AppendRequest HundredRows(const std::string& id_prefix, int direction = 1) {
    v1::AppendRequest request;
    for (int row = 0; row < 100; ++row) {
      request.add_ids(fmt::format("{}-{}", id_prefix, row));
      request.add_labels(row % 3 == 0);
      request.add_scores(direction * (row + 100 * (row % 3 == 0)));
    }
    return request;
  }
  // The same, scored that many hours before the start of the test.
  static v1::AppendRequest RowsOfHoursAgo(int64_t hours, int direction = 1) {
    v1::AppendRequest request = HundredRows(fmt::format("h{}", hours), direction);
    const auto time = static_cast<double>(kStartSeconds - hours * kHour);
    for (int row = 0; row < 100; ++row) request.add_times(time);
    return request;
  }
  // In the window of RowsOfHoursAgo(1).
  static v1::AppendRequest UnlabelledRow(const std::string& id) {
    v1::AppendRequest request;
    request.add_ids(id);
    request.add_scores(0);
    request.add_times(kStartSeconds - kHour);
    return request;
  }
  static v1::AppendRequest ScoresAlone(v1::AppendRequest request) {
    request.clear_labels();
    return request;
  }
  static v1::AppendRequest LabelsAlone(v1::AppendRequest request) {
    request.clear_scores();
    request.clear_times();
    return request;
  }

  absl::StatusOr<v1::AppendResponse> AppendMinute(int direction = 1) {
    MoveClock(60);
    return Append(HundredRows(std::to_string(seconds()), direction));
  }

  absl::StatusOr<v1::UpdateMonitorResponse> Update(std::string_view json) {
    auto request = FromJson<v1::UpdateMonitorRequest>(json);
    request.set_name("m");
    return app().monitors().Update(request);
  }

  v1::Monitor Current() { return app().monitors().Get(Named<v1::GetMonitorRequest>("m")).value(); }
  // Moves the clock. An update that changes nothing then waits its turn, which a tick does not.
  v1::Monitor After(int64_t seconds) {
    MoveClock(seconds);
    return Update("{}").value().monitor();
  }

  std::vector<v1::Reading> Readings() {
    const auto page =
        app().monitors().ListReadings(Named<v1::ListReadingsRequest>("m"), unlimited_).value();
    return {page.readings().begin(), page.readings().end()};
  }

  absl::StatusOr<StoredMonitor> StoredNow() {
    return app().backend().store.monitors().Load("monitors/m", /*since=*/0, unlimited_);
  }

  std::atomic<bool> disk_is_full_ = false;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_TESTS_SERVER_MONITOR_MONITOR_FIXTURE_H_
