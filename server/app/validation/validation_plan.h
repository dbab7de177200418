#ifndef RANKBOUND_SERVER_APP_VALIDATION_VALIDATION_PLAN_H_
#define RANKBOUND_SERVER_APP_VALIDATION_VALIDATION_PLAN_H_

#include <string>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"
#include "rankbound/v1/drift.pb.h"
#include "rankbound/v1/evaluation.pb.h"

namespace rankbound::server {

// The tables of a check's request that come from files, in the order in which they are sent.
std::vector<const google::protobuf::FieldDescriptor*> FileFieldsOf(
    const google::protobuf::Message& request);
const v1::TableInput& TableAt(const google::protobuf::Message& request,
                              const google::protobuf::FieldDescriptor& field);

// A list of checks, as docs/validate.md describes it.
struct ValidationPlan {
  struct Check {
    std::string name;
    std::vector<std::string> comments;  // A paragraph each.
    // Its tables have a `file_name` or a `dataset`, and no bytes.
    std::variant<v1::EvaluateRequest, v1::CompareRequest, v1::DriftRequest> request;
  };

  // From YAML or JSON. An error names the line.
  static absl::StatusOr<ValidationPlan> Parse(const std::string& text);

  // Each once, in the order in which they are first needed.
  std::vector<std::string> FileNames() const;

  std::string title = "Validation";
  std::string author;
  std::vector<std::string> comments;  // A paragraph each.
  std::vector<std::string> sign_off;  // Roles.
  double confidence = 0;
  bool joint = false;
  std::vector<Check> checks;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_VALIDATION_VALIDATION_PLAN_H_
