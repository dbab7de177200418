#ifndef RANKBOUND_SERVER_APP_CALL_LISTENER_H_
#define RANKBOUND_SERVER_APP_CALL_LISTENER_H_

#include <string>

#include "absl/status/statusor.h"

namespace rankbound::server {

// Where a transport listens.
struct ListenAddress {
  // Takes "127.0.0.1:8080", "[::1]:8080" or "localhost:8080". Port 0 picks a free one.
  static absl::StatusOr<ListenAddress> Parse(const std::string& text);

  bool is_ipv6() const { return host.find(':') != std::string::npos; }
  std::string ToString() const;

  std::string host;  // A numeric address.
  int port = 0;
};

// Whether a numeric address or "localhost" can only be reached from this machine.
bool IsLoopbackHost(const std::string& host);

// PEM text. With no certificate there is no TLS; with `client_ca`, callers need a certificate.
struct TlsSettings {
  std::string certificate;
  std::string key;
  std::string client_ca;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_CALL_LISTENER_H_
