#ifndef RANKBOUND_CLIENT_CPP_MONITOR_CLIENT_H_
#define RANKBOUND_CLIENT_CPP_MONITOR_CLIENT_H_

#include <string>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "client/cpp/byte_source.h"
#include "client/cpp/connection.h"
#include "rankbound/v1/monitor.pb.h"

namespace rankbound::client {

// Feeds and reads live monitors. Thread-safe.
class MonitorClient {
 public:
  explicit MonitorClient(Connection connection) : connection_(std::move(connection)) {}

  absl::StatusOr<v1::Monitor> Create(const v1::CreateMonitorRequest& request) const;
  // With a reference of any size, which the server stores as a data set while the call lasts.
  absl::StatusOr<v1::Monitor> Create(v1::CreateMonitorRequest request, ByteSource& reference) const;
  absl::StatusOr<v1::UpdateMonitorResponse> Update(const v1::UpdateMonitorRequest& request) const;
  absl::StatusOr<v1::Monitor> Get(const std::string& name) const;
  // Every page.
  absl::StatusOr<v1::ListMonitorsResponse> List() const;
  absl::Status Delete(const std::string& name) const;
  // One batch, of any size.
  absl::StatusOr<v1::AppendResponse> Append(const v1::AppendRequest& request) const;
  absl::StatusOr<v1::AppendResponse> Append(const v1::AppendRequest& options,
                                            ByteSource& table) const;
  absl::StatusOr<v1::Monitor> AcknowledgeAlarm(const v1::AcknowledgeAlarmRequest& request) const;
  // One page.
  absl::StatusOr<v1::ListReadingsResponse> ListReadings(
      const v1::ListReadingsRequest& request) const;
  // Reports the monitor now and on each change, until `on_change` returns an error.
  absl::Status Watch(const std::string& name,
                     absl::FunctionRef<absl::Status(const v1::Monitor&)> on_change) const;

 private:
  Connection connection_;
};

}  // namespace rankbound::client

#endif  // RANKBOUND_CLIENT_CPP_MONITOR_CLIENT_H_
