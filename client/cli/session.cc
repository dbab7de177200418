#include "client/cli/session.h"

#include <algorithm>
#include <cstdlib>

#include "absl/strings/ascii.h"
#include "client/cli/embedded/embedded_server.h"
#include "client/cli/failure.h"
#include "client/cli/files.h"
#include "client/cli/output.h"
#include "client/cpp/tls_check.h"
#include "proto/text/json_writer.h"

namespace rankbound::cli {
namespace {

std::string TokenOf(const Session::Flags& flags) {
  const char* variable = std::getenv("RANKBOUND_TOKEN");
  std::string token = variable == nullptr ? "" : variable;
  if (!flags.token_file.empty()) token = ReadFile(flags.token_file);
  absl::StripAsciiWhitespace(&token);
  token = token.substr(0, token.find_first_of("\r\n"));
  if (!std::all_of(token.begin(), token.end(), absl::ascii_isgraph)) {
    FailUsage("the token holds a space or a character that is not printable ASCII");
  }
  return token;
}

std::optional<client::TlsOptions> TlsOf(const Session::Flags& flags) {
  if (flags.client_cert.empty() != flags.client_key.empty()) {
    FailUsage("--client-cert and --client-key go together");
  }
  if (!flags.tls && flags.tls_ca.empty() && flags.client_cert.empty()) return std::nullopt;
  const auto read = [](const std::string& path) {
    std::string text = path.empty() ? "" : ReadFile(path);
    // No text would stand for the system's authorities, or for no certificate.
    if (!path.empty() && text.empty()) FailUsage(path + " is empty");
    return text;
  };
  client::TlsOptions tls = {read(flags.tls_ca), read(flags.client_cert), read(flags.client_key)};
  OrFail(client::CheckTlsOptions(tls, {.ca = "--tls-ca " + flags.tls_ca,
                                       .certificate = "--client-cert " + flags.client_cert,
                                       .key = "--client-key " + flags.client_key}));
  return tls;
}

}  // namespace

const client::Connection& Session::connection() {
  if (connection_.has_value()) return *connection_;
  client::CallOptions options;
  if (!(flags_.timeout_seconds >= 0 && flags_.timeout_seconds < 1e9)) {
    FailUsage("--timeout takes a positive number of seconds");
  }
  if (flags_.timeout_seconds > 0) {
    options.timeout = std::chrono::ceil<std::chrono::milliseconds>(
        std::chrono::duration<double>(flags_.timeout_seconds));
  }
  if (!remote()) return connection_.emplace(OrFail(StartEmbeddedServer(options, flags_.limits)));
  if (flags_.limits != EmbeddedLimits())
    FailUsage(
        "with --server, a limit is set on that rankbound-server, by the flag of the same name");
  options.token = TokenOf(flags_);
  return connection_.emplace(client::Connection::To(flags_.server, options, TlsOf(flags_)));
}

const client::Connection& Session::remote_connection() {
  if (!remote()) {
    FailUsage(
        "this command works on a running rankbound-server; give --server ADDRESS or set "
        "RANKBOUND_SERVER");
  }
  return connection();
}

void Session::PrintAsJson(const google::protobuf::Message& response) {
  PrintLine(ToJson(response, JsonLayout::kIndented));
}

}  // namespace rankbound::cli
