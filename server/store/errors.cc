#include "server/store/errors.h"

#include "core/base/status.h"

namespace rankbound::server {

absl::Status NoSuchResource(std::string_view name) {
  return Error(absl::StatusCode::kNotFound, "{} does not exist", Quoted(name));
}

absl::Status ResourceExists(std::string_view name) {
  return Error(absl::StatusCode::kAlreadyExists,
               "{} already exists; choose another id, or delete it first", Quoted(name));
}

}  // namespace rankbound::server
