#ifndef RANKBOUND_SERVER_RPC_ERRORS_H_
#define RANKBOUND_SERVER_RPC_ERRORS_H_

#include <grpcpp/support/status.h>

#include "absl/status/status.h"

namespace rankbound::server {

// If the message names a request field, the result has a Notice among its details.
grpc::Status ToGrpc(const absl::Status& status);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_RPC_ERRORS_H_
