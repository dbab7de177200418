#include "server/program/actions.h"

#include <openssl/bio.h>
#include <openssl/ssl.h>
#include <unistd.h>

#include <array>
#include <memory>
#include <string>

#include "core/base/status.h"
#include "server/app/call/listener.h"

namespace rankbound::server {

absl::Status ProbeHealth(const Settings& settings) {
  RB_ASSIGN_OR_RETURN(ListenAddress address, ListenAddress::Parse(settings.http));
  if (address.host == "0.0.0.0") address.host = "127.0.0.1";
  if (address.host == "::") address.host = "::1";
  alarm(10);  // A server that hangs is not ready either.

  std::unique_ptr<BIO, decltype(&BIO_free_all)> stream(BIO_new_connect(address.ToString().c_str()),
                                                       BIO_free_all);
  const std::unique_ptr<SSL_CTX, decltype(&SSL_CTX_free)> tls(SSL_CTX_new(TLS_client_method()),
                                                              SSL_CTX_free);
  // The certificate goes unchecked: it names a public host, and nothing secret is sent.
  if (!settings.tls_cert.empty()) {
    stream.reset(BIO_push(BIO_new_ssl(tls.get(), /*client=*/1), stream.release()));
  }
  std::array<char, 16> reply = {};
  const std::string request = fmt::format("GET /{} HTTP/1.0\r\nHost: localhost\r\n\r\n",
                                          settings.alive_is_enough ? "healthz" : "readyz");
  if (BIO_puts(stream.get(), request.c_str()) > 0 &&
      BIO_read(stream.get(), reply.data(), reply.size() - 1) > 0 &&
      std::string_view(reply.data()).find(" 200 ") != std::string_view::npos) {
    return absl::OkStatus();
  }
  return Error(absl::StatusCode::kUnavailable, "no ready server at {}", address.ToString());
}

}  // namespace rankbound::server
