#ifndef RANKBOUND_CLIENT_CPP_TLS_CHECK_H_
#define RANKBOUND_CLIENT_CPP_TLS_CHECK_H_

#include <string>

#include "absl/status/status.h"
#include "client/cpp/connection.h"

namespace rankbound::client {

// What an error calls each of the TlsOptions.
struct TlsNames {
  std::string ca = "TlsOptions::ca";
  std::string certificate = "TlsOptions::certificate";
  std::string key = "TlsOptions::key";
};

// INVALID_ARGUMENT for options with which no connection can succeed. gRPC would report these as a
// server that is unavailable.
absl::Status CheckTlsOptions(const TlsOptions& tls, const TlsNames& names = {});

}  // namespace rankbound::client

#endif  // RANKBOUND_CLIENT_CPP_TLS_CHECK_H_
