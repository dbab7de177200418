#include "client/cpp/validation_client.h"

#include <algorithm>

#include "client/cpp/calls.h"
#include "rankbound/v1/validation.grpc.pb.h"

namespace rankbound::client {

absl::StatusOr<v1::ReadPlanResponse> ValidationClient::ReadPlan(const std::string& plan) const {
  v1::ReadPlanRequest request;
  request.set_plan(plan);
  return internal::Unary(connection_, internal::Length::kShort,
                         &v1::ValidationService::Stub::ReadPlan, request);
}

absl::StatusOr<v1::ValidateResponse> ValidationClient::Validate(const v1::ValidateRequest& options,
                                                                const Files& files) const {
  const auto produce = [&](internal::Send<v1::ValidateRequest> send) {
    send(options);
    for (const auto& file : files) {
      const auto place = [&file](v1::ValidateRequest& request) {
        v1::PlanFile& piece = *request.add_files();
        piece.set_name(file.first);
        return piece.mutable_data();
      };
      absl::Status status = internal::SendBytes(v1::ValidateRequest(), *file.second, send, place);
      if (!status.ok()) return status;
    }
    return absl::OkStatus();
  };
  return internal::ClientStreaming(
      connection_, &v1::ValidationService::Stub::ValidateStream, produce, [&] {
        return std::all_of(files.begin(), files.end(),
                           [](const auto& file) { return file.second->Rewind(); });
      });
}

}  // namespace rankbound::client
