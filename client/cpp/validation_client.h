#ifndef RANKBOUND_CLIENT_CPP_VALIDATION_CLIENT_H_
#define RANKBOUND_CLIENT_CPP_VALIDATION_CLIENT_H_

#include <map>
#include <memory>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "client/cpp/byte_source.h"
#include "client/cpp/connection.h"
#include "rankbound/v1/validation.pb.h"

namespace rankbound::client {

// Runs a plan of checks. Its files may have any size. Thread-safe.
class ValidationClient {
 public:
  // By the names that the plan gives them.
  using Files = std::map<std::string, std::unique_ptr<ByteSource>>;

  explicit ValidationClient(Connection connection) : connection_(std::move(connection)) {}

  absl::StatusOr<v1::ReadPlanResponse> ReadPlan(const std::string& plan) const;
  absl::StatusOr<v1::ValidateResponse> Validate(const v1::ValidateRequest& options,
                                                const Files& files) const;

 private:
  Connection connection_;
};

}  // namespace rankbound::client

#endif  // RANKBOUND_CLIENT_CPP_VALIDATION_CLIENT_H_
