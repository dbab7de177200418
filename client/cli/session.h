#ifndef RANKBOUND_CLIENT_CLI_SESSION_H_
#define RANKBOUND_CLIENT_CLI_SESSION_H_

#include <optional>
#include <string>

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
  };

  explicit Session(Flags flags) : flags_(std::move(flags)) {}

  bool json() const { return flags_.json; }
  bool remote() const { return !flags_.server.empty(); }

  // To --server, or else to a service that starts in this process.
  const client::Connection& connection();
  // For a command whose effect would vanish with this process.
  const client::Connection& remote_connection();

  // With --json prints the response and returns true. Otherwise the command prints its own words.
  bool PrintJson(const google::protobuf::Message& response) const;

 private:
  const Flags flags_;
  std::optional<client::Connection> connection_;
};

}  // namespace rankbound::cli

#endif  // RANKBOUND_CLIENT_CLI_SESSION_H_
