#ifndef RANKBOUND_SERVER_APP_VALIDATION_PLAN_DOCUMENT_H_
#define RANKBOUND_SERVER_APP_VALIDATION_PLAN_DOCUMENT_H_

#include <yaml-cpp/yaml.h>

#include <cstddef>
#include <string>

#include "absl/status/statusor.h"

namespace rankbound::server {

// Of a plan as it is written, and also with its aliases or its defaults written out.
inline constexpr size_t kMostPlanBytes = 1 << 20;

// The one YAML or JSON document that a plan's text holds. Whatever the text is, the tree has a
// bounded size and depth, even to a reader that follows every alias. An error names the line.
absl::StatusOr<YAML::Node> LoadPlanDocument(const std::string& text);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_VALIDATION_PLAN_DOCUMENT_H_
