#include "client/cpp/connection.h"

#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

#include <utility>

#include "absl/strings/str_split.h"
#include "client/cpp/tls_check.h"

namespace rankbound::client {

namespace {

std::vector<std::string> AddressesIn(const std::string& text) {
  // In gRPC's own forms a comma is part of the address.
  if (text.starts_with("ipv4:") || text.starts_with("ipv6:") || text.starts_with("unix:"))
    return {text};
  std::vector<std::string> addresses =
      absl::StrSplit(text, absl::ByAnyChar(", "), absl::SkipEmpty());
  return addresses.empty() ? std::vector{text} : addresses;
}

}  // namespace

Connection Connection::To(const std::string& address, CallOptions options,
                          const std::optional<TlsOptions>& tls) {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 500);
  // Despite its name, this is the time that a connection may take to open.
  arguments.SetInt(GRPC_ARG_MIN_RECONNECT_BACKOFF_MS, 5000);
  // Without pings, a call to a server that is frozen or cut off would wait for ever.
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 10'000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 10'000);
  arguments.SetInt("grpc.http2.ping_timeout_ms", 10'000);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  // gRPC's own retries would keep a copy of every message of a stream.
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  const auto credentials = tls.has_value()
                               ? grpc::SslCredentials({.pem_root_certs = tls->ca,
                                                       .pem_private_key = tls->key,
                                                       .pem_cert_chain = tls->certificate})
                               : grpc::InsecureChannelCredentials();
  auto replicas = std::make_shared<Replicas>();
  for (const std::string& each : AddressesIn(address)) {
    replicas->channels.push_back(grpc::CreateCustomChannel(each, credentials, arguments));
  }
  return {replicas->channels[0], std::move(options),
          replicas->channels.size() > 1 ? replicas : nullptr,
          tls.has_value() ? CheckTlsOptions(*tls) : absl::OkStatus()};
}

const std::shared_ptr<grpc::Channel>& Connection::CurrentChannel() const {
  return replicas == nullptr ? channel : replicas->channels[replicas->current];
}

}  // namespace rankbound::client
