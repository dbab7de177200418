#ifndef RANKBOUND_SERVER_RPC_LIBRARY_LOG_H_
#define RANKBOUND_SERVER_RPC_LIBRARY_LOG_H_

namespace rankbound::server {

// Sends what gRPC would print on standard error to Log, at the debug level. Call it once, before
// any other use of gRPC.
void CaptureGrpcLog();

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_RPC_LIBRARY_LOG_H_
