#ifndef RANKBOUND_SERVER_APP_COMMON_EXCEPTIONS_H_
#define RANKBOUND_SERVER_APP_COMMON_EXCEPTIONS_H_

#include <exception>
#include <new>

#include "absl/functional/function_ref.h"
#include "core/base/status.h"

namespace rankbound::server {

// Turns what a library throws into a status. Every thread that runs a use case goes through it.
inline absl::Status CatchExceptions(absl::FunctionRef<absl::Status()> body) {
  try {
    return body();
  } catch (const std::bad_alloc&) {
    return ResourceExhausted("the server ran out of memory; lower its --memory-budget");
  } catch (const std::exception& exception) {
    return Error(absl::StatusCode::kInternal, "unexpected failure: {}", Quoted(exception.what()));
  }
}

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_COMMON_EXCEPTIONS_H_
