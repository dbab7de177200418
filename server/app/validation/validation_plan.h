#ifndef RANKBOUND_SERVER_APP_VALIDATION_VALIDATION_PLAN_H_
#define RANKBOUND_SERVER_APP_VALIDATION_VALIDATION_PLAN_H_

#include <string>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"
#include "rankbound/v1/evaluation.pb.h"

namespace rankbound::server {

// A list of checks, as docs/validate.md describes it.
struct ValidationPlan {
  struct Check {
    std::string name;
    // Its tables have a `file_name` or a `dataset`, and no bytes.
    std::variant<v1::EvaluateRequest, v1::CompareRequest> request;
  };

  // From YAML or JSON. An error names the line.
  static absl::StatusOr<ValidationPlan> Parse(const std::string& text);

  // Each once, in the order in which they are first needed.
  std::vector<std::string> FileNames() const;

  std::string title = "Validation";
  double confidence = 0;
  bool joint = false;
  std::vector<Check> checks;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_VALIDATION_VALIDATION_PLAN_H_
