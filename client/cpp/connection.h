#ifndef RANKBOUND_CLIENT_CPP_CONNECTION_H_
#define RANKBOUND_CLIENT_CPP_CONNECTION_H_

#include <chrono>
#include <memory>
#include <optional>
#include <string>

namespace grpc {
class Channel;
}

namespace rankbound::client {

struct CallOptions {
  // Sent as a bearer token, if not empty.
  std::string token;
  // For a whole call, retries included. Unset: a minute for calls that only look something up or
  // record something, and no limit for those whose time grows with the data.
  std::optional<std::chrono::milliseconds> timeout;
  // A call is tried again when the server is unavailable. Request ids make that safe.
  int attempts = 4;
};

// PEM text. With no `ca`, the system's authorities are trusted.
struct TlsOptions {
  std::string ca;
  std::string certificate;
  std::string key;
};

// What the clients of each service are made from. Cheap to copy, and thread-safe.
struct Connection {
  // `address` is host:port. Nothing is sent until the first call.
  static Connection To(const std::string& address, CallOptions options = {},
                       const std::optional<TlsOptions>& tls = std::nullopt);

  std::shared_ptr<grpc::Channel> channel;
  CallOptions options;
};

}  // namespace rankbound::client

#endif  // RANKBOUND_CLIENT_CPP_CONNECTION_H_
