#include "client/cpp/monitor_client.h"

#include <algorithm>

#include "client/cpp/calls.h"
#include "client/cpp/dataset_client.h"
#include "rankbound/v1/monitor.grpc.pb.h"

namespace rankbound::client {

using internal::Length;
using MonitorStub = v1::MonitorService::Stub;

namespace {

template <typename Array>
void CopyAppendedRows(const Array& from, int64_t begin, int64_t end, Array* to) {
  const int64_t size = from.size();
  to->Add(from.begin() + std::min(begin, size), from.begin() + std::min(end, size));
}

absl::Status SendInPieces(const v1::AppendRequest& whole, internal::Send<v1::AppendRequest> send) {
  if (!whole.table().data().empty()) {
    return internal::SendBytes(whole, *ByteSource::FromMemory(whole.table().data()), send,
                               internal::kInTable);
  }
  int rows = 0;
  for (const int size : {whole.ids_size(), whole.scores_size(), whole.labels_size(),
                         whole.times_size(), whole.segments_size(), whole.subjects_size(),
                         whole.weights_size(), whole.versions_size()}) {
    if (size != 0 && rows != 0 && size != rows) {
      return absl::InvalidArgumentError("the arrays differ in length; give each one entry a row");
    }
    rows = std::max(rows, size);
  }
  const int64_t step =
      1 + static_cast<int64_t>(rows * (internal::kPieceBytes / 4) / whole.ByteSizeLong());
  for (int64_t begin = 0; begin < rows; begin += step) {
    v1::AppendRequest piece;
    piece.set_name(whole.name());
    piece.set_request_id(whole.request_id());
    piece.set_challenger(whole.challenger());
    piece.set_independent_rows(whole.independent_rows());
    CopyAppendedRows(whole.ids(), begin, begin + step, piece.mutable_ids());
    CopyAppendedRows(whole.scores(), begin, begin + step, piece.mutable_scores());
    CopyAppendedRows(whole.labels(), begin, begin + step, piece.mutable_labels());
    CopyAppendedRows(whole.times(), begin, begin + step, piece.mutable_times());
    CopyAppendedRows(whole.segments(), begin, begin + step, piece.mutable_segments());
    CopyAppendedRows(whole.subjects(), begin, begin + step, piece.mutable_subjects());
    CopyAppendedRows(whole.weights(), begin, begin + step, piece.mutable_weights());
    CopyAppendedRows(whole.versions(), begin, begin + step, piece.mutable_versions());
    if (!send(piece)) break;
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::Monitor> MonitorClient::Create(const v1::CreateMonitorRequest& request) const {
  const Length length =
      request.reference().dataset().empty() ? Length::kShort : Length::kGrowsWithData;
  return internal::Unary(connection_, length, &MonitorStub::CreateMonitor,
                         internal::WithRequestId(request));
}

absl::StatusOr<v1::Monitor> MonitorClient::Create(v1::CreateMonitorRequest request,
                                                  ByteSource& reference) const {
  const DatasetClient datasets(connection_);
  v1::UploadDatasetRequest upload;
  upload.set_dataset_id("reference-" + internal::NewRequestId());
  upload.mutable_table()->Swap(request.mutable_reference());
  const absl::StatusOr<v1::Dataset> stored = datasets.Upload(upload, reference);
  if (!stored.ok()) return stored.status();
  request.mutable_reference()->set_dataset(stored->name());
  absl::StatusOr<v1::Monitor> monitor = Create(request);
  datasets.Delete(stored->name()).IgnoreError();
  return monitor;
}

absl::StatusOr<v1::UpdateMonitorResponse> MonitorClient::Update(
    const v1::UpdateMonitorRequest& request) const {
  return internal::Unary(connection_, Length::kShort, &MonitorStub::UpdateMonitor, request);
}

absl::StatusOr<v1::Monitor> MonitorClient::Get(const std::string& name) const {
  return internal::Unary(connection_, Length::kShort, &MonitorStub::GetMonitor,
                         internal::Named<v1::GetMonitorRequest>(name));
}

absl::StatusOr<v1::ListMonitorsResponse> MonitorClient::List() const {
  return internal::ListAll(connection_, &MonitorStub::ListMonitors);
}

absl::Status MonitorClient::Delete(const std::string& name) const {
  return internal::Unary(connection_, Length::kShort, &MonitorStub::DeleteMonitor,
                         internal::Named<v1::DeleteMonitorRequest>(name))
      .status();
}

absl::StatusOr<v1::AppendResponse> MonitorClient::Append(const v1::AppendRequest& request) const {
  const v1::AppendRequest whole = internal::WithRequestId(request);
  if (whole.ByteSizeLong() <= 3 * internal::kPieceBytes) {
    return internal::Unary(connection_, Length::kGrowsWithData, &MonitorStub::Append, whole);
  }
  return internal::ClientStreaming(
      connection_, &MonitorStub::AppendStream,
      [&](internal::Send<v1::AppendRequest> send) { return SendInPieces(whole, send); });
}

absl::StatusOr<v1::AppendResponse> MonitorClient::Append(const v1::AppendRequest& options,
                                                         ByteSource& table) const {
  return internal::Upload(connection_, &MonitorStub::AppendStream, internal::WithRequestId(options),
                          {{&table, internal::kInTable}});
}

absl::StatusOr<v1::Monitor> MonitorClient::AcknowledgeAlarm(
    const v1::AcknowledgeAlarmRequest& request) const {
  return internal::Unary(connection_, Length::kShort, &MonitorStub::AcknowledgeAlarm, request);
}

absl::StatusOr<v1::ListReadingsResponse> MonitorClient::ListReadings(
    const v1::ListReadingsRequest& request) const {
  return internal::Unary(connection_, Length::kShort, &MonitorStub::ListReadings, request);
}

absl::Status MonitorClient::Watch(
    const std::string& name, absl::FunctionRef<absl::Status(const v1::Monitor&)> on_change) const {
  return internal::Watching(connection_, &MonitorStub::WatchMonitor,
                            internal::Named<v1::GetMonitorRequest>(name), on_change);
}

}  // namespace rankbound::client
