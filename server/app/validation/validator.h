#ifndef RANKBOUND_SERVER_APP_VALIDATION_VALIDATOR_H_
#define RANKBOUND_SERVER_APP_VALIDATION_VALIDATOR_H_

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "rankbound/v1/validation.pb.h"
#include "server/app/common/backend.h"
#include "server/app/common/stream.h"

namespace rankbound::server {

// The use cases of ValidationService. Thread-safe.
class Validator {
 public:
  explicit Validator(const Backend& backend) : backend_(backend) {}

  absl::StatusOr<v1::ReadPlanResponse> ReadPlan(const v1::ReadPlanRequest& request, Work& work);
  absl::StatusOr<v1::ValidateResponse> Validate(RequestStream<v1::ValidateRequest>& requests,
                                                Work& work);

 private:
  const Backend& backend_;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_VALIDATION_VALIDATOR_H_
