#include "server/app/training/runs.h"

namespace rankbound::server {

Runs::Runs(const Backend& backend) : backend_(backend) {}
Runs::~Runs() = default;

absl::Status Runs::Recover() { return absl::OkStatus(); }

absl::StatusOr<v1::Run> Runs::Create(const v1::CreateRunRequest&) {
  return absl::UnimplementedError("Create");
}

absl::StatusOr<v1::Run> Runs::Get(const v1::GetRunRequest&) {
  return absl::UnimplementedError("Get");
}

absl::StatusOr<v1::ListRunsResponse> Runs::List(const v1::ListRunsRequest&) {
  return absl::UnimplementedError("List");
}

absl::StatusOr<v1::Run> Runs::Cancel(const v1::CancelRunRequest&) {
  return absl::UnimplementedError("Cancel");
}

absl::Status Runs::Delete(const v1::DeleteRunRequest&) {
  return absl::UnimplementedError("Delete");
}

}  // namespace rankbound::server
