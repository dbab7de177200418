#ifndef RANKBOUND_SERVER_HTTP_HTTP_CONNECTION_H_
#define RANKBOUND_SERVER_HTTP_HTTP_CONNECTION_H_

#include <microhttpd.h>

#include <memory>
#include <string_view>

#include "server/app/call/stall_guard.h"
#include "server/http/router.h"

namespace rankbound::server {

struct HttpPolicy {
  bool loopback_only = false;
  bool demands_certificate = false;
};

// The requests of one HTTP connection, one after another, on that connection's thread.
class HttpConnection {
 public:
  HttpConnection(const Router& router, HttpPolicy policy, MHD_Connection* connection);

  bool in_request() const { return request_ != nullptr; }

  // The steps of a request. Each returns false to drop the connection.
  bool OnHeaders(std::string_view verb, std::string_view path);
  bool OnBodyPiece(std::string_view piece);
  bool OnBodyEnd();
  void OnFinished();

 private:
  absl::Status Admit(std::string_view verb, std::string_view path);
  absl::Status CheckCertificate() const;
  absl::Status CheckPeerIsThere() const;
  std::string HeaderValue(const char* name) const;
  Call CurrentCall() const;
  bool Answer();
  bool Send(HttpResponse response);

  const Router& router_;
  Application& application_;
  const HttpPolicy policy_;
  MHD_Connection* const connection_;
  const int socket_;
  StallGuard guard_;

  std::unique_ptr<HttpRequest> request_;
  const Route* route_ = nullptr;
  std::string authorization_;
  int64_t received_bytes_ = 0;
  absl::Status refusal_;
  int64_t discarded_bytes_ = 0;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_HTTP_HTTP_CONNECTION_H_
