#ifndef RANKBOUND_CLIENT_CLI_SESSION_H_
#define RANKBOUND_CLIENT_CLI_SESSION_H_

#include <optional>
#include <string>

#include "client/cli/embedded/embedded_server.h"
#include "client/cli/flag_names.h"
#include "client/cli/output.h"
#include "client/cpp/connection.h"

namespace google::protobuf {
class Message;
}

namespace rankbound::cli {

// What every command shares: the way to the service, and the form of the output.
class Session {
 public:
  struct Flags {
    bool json = false;
    std::string server;
    std::string token_file;
    bool tls = false;
    std::string tls_ca;
    std::string client_cert;
    std::string client_key;
    double timeout_seconds = 0;
    EmbeddedLimits limits;
  };

  Session(Flags flags, const FlagNames& names) : flags_(std::move(flags)), names_(names) {}

  bool json() const { return flags_.json; }
  bool remote() const { return !flags_.server.empty(); }
  const FlagNames& flag_names() const { return names_; }

  // To --server, or else to a service that starts in this process.
  const client::Connection& connection();
  // For a command whose effect would vanish with this process.
  const client::Connection& remote_connection();

  // With --json prints the response and returns true. Otherwise the command prints its own words.
  template <typename Response>
  bool PrintJson(Response response) const {
    if (!json()) return false;
    if constexpr (requires { response.warning_details(); }) {
      const std::vector<std::string> warnings = names_.SpellWarnings(response);
      response.mutable_warnings()->Assign(warnings.begin(), warnings.end());
    }
    PrintAsJson(response);
    return true;
  }

  // Prints a response's warnings to standard error.
  template <typename Response>
  void WarnOf(const Response& response) const {
    for (const std::string& warning : names_.SpellWarnings(response)) Warn(warning);
  }

 private:
  static void PrintAsJson(const google::protobuf::Message& response);

  const Flags flags_;
  const FlagNames& names_;
  std::optional<client::Connection> connection_;
};

}  // namespace rankbound::cli

#endif  // RANKBOUND_CLIENT_CLI_SESSION_H_
