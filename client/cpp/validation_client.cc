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
  std::vector<internal::UploadPart<v1::ValidateRequest>> parts;
  for (const auto& file : files) {
    parts.push_back({&*file.second, [&file](v1::ValidateRequest& request) {
                       v1::PlanFile& piece = *request.add_files();
                       piece.set_name(file.first);
                       return piece.mutable_data();
                     }});
  }
  return internal::Upload(connection_, &v1::ValidationService::Stub::ValidateStream, options,
                          parts);
}

}  // namespace rankbound::client
