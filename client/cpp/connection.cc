#include "client/cpp/connection.h"

#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

namespace rankbound::client {

Connection Connection::To(const std::string& address, CallOptions options,
                          const std::optional<TlsOptions>& tls) {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 500);
  // gRPC's own retries would keep a copy of every message of a stream.
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  const auto credentials = tls.has_value()
                               ? grpc::SslCredentials({.pem_root_certs = tls->ca,
                                                       .pem_private_key = tls->key,
                                                       .pem_cert_chain = tls->certificate})
                               : grpc::InsecureChannelCredentials();
  return {grpc::CreateCustomChannel(address, credentials, arguments), std::move(options)};
}

}  // namespace rankbound::client
