#include "client/cpp/training_client.h"

#include "client/cpp/calls.h"
#include "rankbound/v1/training.grpc.pb.h"

namespace rankbound::client {

using internal::Length;
using TrainingStub = v1::TrainingService::Stub;

absl::StatusOr<v1::Run> TrainingClient::Create(const v1::CreateRunRequest& request) const {
  return internal::Unary(connection_, Length::kShort, &TrainingStub::CreateRun,
                         internal::WithRequestId(request));
}

absl::StatusOr<v1::Run> TrainingClient::Get(const std::string& name) const {
  return internal::Unary(connection_, Length::kShort, &TrainingStub::GetRun,
                         internal::Named<v1::GetRunRequest>(name));
}

absl::StatusOr<v1::ListRunsResponse> TrainingClient::List() const {
  return internal::ListAll(connection_, &TrainingStub::ListRuns);
}

absl::StatusOr<v1::Run> TrainingClient::Cancel(const std::string& name) const {
  return internal::Unary(connection_, Length::kShort, &TrainingStub::CancelRun,
                         internal::Named<v1::CancelRunRequest>(name));
}

absl::Status TrainingClient::Delete(const std::string& name) const {
  return internal::Unary(connection_, Length::kShort, &TrainingStub::DeleteRun,
                         internal::Named<v1::DeleteRunRequest>(name))
      .status();
}

absl::StatusOr<v1::Run> TrainingClient::Wait(
    const std::string& name, absl::FunctionRef<void(const v1::Run&)> on_change) const {
  v1::Run last;
  const auto receive = [&](const v1::Run& run) {
    on_change(run);
    last = run;
    return absl::OkStatus();
  };
  const absl::Status status = internal::Watching(
      connection_, &TrainingStub::WatchRun, internal::Named<v1::GetRunRequest>(name),
      absl::FunctionRef<absl::Status(const v1::Run&)>(receive));
  if (!status.ok()) return status;
  return last;
}

}  // namespace rankbound::client
