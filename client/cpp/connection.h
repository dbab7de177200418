#ifndef RANKBOUND_CLIENT_CPP_CONNECTION_H_
#define RANKBOUND_CLIENT_CPP_CONNECTION_H_

#include <atomic>
#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"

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
  // A call is tried again when the server is unavailable. Request ids make that safe. With several
  // addresses, each gets this many attempts.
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
  // `address` is host:port, or several with commas between them. Calls go to the first, and move on
  // to the next when one is unavailable. Nothing is sent until the first call.
  static Connection To(const std::string& address, CallOptions options = {},
                       const std::optional<TlsOptions>& tls = std::nullopt);

  // Where calls go at the moment.
  const std::shared_ptr<grpc::Channel>& CurrentChannel() const;

  struct Replicas {
    std::vector<std::shared_ptr<grpc::Channel>> channels;
    std::atomic<size_t> current = 0;
  };

  std::shared_ptr<grpc::Channel> channel;  // To the first address.
  CallOptions options;
  std::shared_ptr<Replicas> replicas = nullptr;  // Null with one address.
  // What is wrong with the TlsOptions, if anything. Every call then fails with it.
  absl::Status fault = absl::OkStatus();
};

}  // namespace rankbound::client

#endif  // RANKBOUND_CLIENT_CPP_CONNECTION_H_
