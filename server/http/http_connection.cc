#include "server/http/http_connection.h"

#include <gnutls/gnutls.h>
#include <gnutls/x509.h>
#include <poll.h>
#include <sys/socket.h>

#include "absl/strings/numbers.h"
#include "server/http/browser_guard.h"

namespace rankbound::server {
namespace {

// A caller that is refused while it still sends would see a reset in place of the reason, so this
// much more of its body is read and thrown away.
constexpr int64_t kMostDiscardedBytes = 64 << 20;

MHD_Result AddQueryParameter(void* request, MHD_ValueKind, const char* key, size_t key_size,
                             const char* value, size_t value_size) {
  if (key_size == 0) return MHD_YES;
  // A parameter with no value is a switch, as in ?report.
  static_cast<HttpRequest*>(request)->query.emplace_back(
      std::string(key, key_size), value == nullptr ? "true" : std::string(value, value_size));
  return MHD_YES;
}

}  // namespace

HttpConnection::HttpConnection(const Router& router, HttpPolicy policy, MHD_Connection* connection)
    : router_(router),
      application_(router.application()),
      policy_(policy),
      connection_(connection),
      socket_(MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd),
      guard_(application_.sweeper(),
             std::chrono::seconds(application_.backend().limits.idle_timeout_seconds),
             [socket = socket_] { shutdown(socket, SHUT_RDWR); }) {
  guard_.StartWaiting();
}

bool HttpConnection::OnHeaders(std::string_view verb, std::string_view path) {
  request_ = std::make_unique<HttpRequest>(application_.backend().memory);
  request_->content_type = HeaderValue("Content-Type");
  authorization_ = HeaderValue("Authorization");
  route_ = nullptr;
  received_bytes_ = discarded_bytes_ = 0;
  MHD_get_connection_values_n(connection_, MHD_GET_ARGUMENT_KIND, AddQueryParameter,
                              request_.get());

  int64_t declared_bytes = 0;
  if (!absl::SimpleAtoi(HeaderValue("Content-Length"), &declared_bytes)) declared_bytes = 0;
  refusal_ = Admit(verb, path);
  refusal_.Update(application_.backend().limits.CheckUpload(declared_bytes));
  const bool answer_now = declared_bytes > kMostDiscardedBytes || !HeaderValue("Expect").empty();
  return refusal_.ok() || !answer_now || Answer();
}

absl::Status HttpConnection::Admit(std::string_view verb, std::string_view path) {
  RB_RETURN_IF_ERROR(
      CheckProvenance({HeaderValue("Host"), HeaderValue("Origin")}, policy_.loopback_only));
  RB_ASSIGN_OR_RETURN(route_, router_.Match(verb, path, request_->id));
  if (route_->method.empty()) return absl::OkStatus();
  RB_RETURN_IF_ERROR(CheckCertificate());
  return application_.calls().Authorize(CurrentCall());
}

bool HttpConnection::OnBodyPiece(std::string_view piece) {
  guard_.Received(piece.size());
  received_bytes_ += std::ssize(piece);
  refusal_.Update(application_.backend().limits.CheckUpload(received_bytes_));
  // An open route needs no body, and a stranger must not be able to fill the memory budget.
  if (refusal_.ok() && !route_->method.empty()) {
    refusal_ = request_->body.Append(piece);
    if (!refusal_.ok()) request_->body.Clear();
    return true;
  }
  return (discarded_bytes_ += std::ssize(piece)) <= kMostDiscardedBytes;
}

bool HttpConnection::OnBodyEnd() { return Answer(); }

void HttpConnection::OnFinished() {
  request_.reset();
  guard_.StartWaiting();
}

bool HttpConnection::Answer() {
  guard_.StopWaiting();
  HttpResponse response;
  const auto handle = [&](Work& work) {
    RB_RETURN_IF_ERROR(refusal_);
    RB_ASSIGN_OR_RETURN(response, route_->handler(*request_, work));
    return absl::OkStatus();
  };
  Work unlimited;
  const absl::Status status = route_ == nullptr || route_->method.empty()
                                  ? handle(unlimited)
                                  : application_.calls().Serve(CurrentCall(), handle);
  request_->body.Clear();
  return Send(status.ok() ? std::move(response) : HttpResponse::FromError(status));
}

bool HttpConnection::Send(HttpResponse response) {
  MHD_Response* reply = MHD_create_response_from_buffer(response.body.size(), response.body.data(),
                                                        MHD_RESPMEM_MUST_COPY);
  if (reply == nullptr) return false;
  MHD_add_response_header(reply, "Content-Type", response.content_type.c_str());
  MHD_add_response_header(reply, "Cache-Control", "no-store");
  MHD_add_response_header(reply, "X-Content-Type-Options", "nosniff");
  // Inline styles are for the reports, which the page shows in a sandboxed frame.
  MHD_add_response_header(reply, "Content-Security-Policy",
                          "default-src 'self'; style-src 'self' 'unsafe-inline'; "
                          "img-src 'self' data:; frame-ancestors 'none'; form-action 'none'");
  if (response.status == 401) MHD_add_response_header(reply, "WWW-Authenticate", "Bearer");
  const bool queued = MHD_queue_response(connection_, response.status, reply) == MHD_YES;
  MHD_destroy_response(reply);
  return queued;
}

// Checked for each request and not in the handshake, so that probes can reach the open routes.
absl::Status HttpConnection::CheckCertificate() const {
  if (!policy_.demands_certificate) return absl::OkStatus();
  const auto* info = MHD_get_connection_info(connection_, MHD_CONNECTION_INFO_GNUTLS_SESSION);
  std::string purpose = GNUTLS_KP_TLS_WWW_CLIENT;
  gnutls_typed_vdata_st expected = {GNUTLS_DT_KEY_PURPOSE_OID,
                                    reinterpret_cast<unsigned char*>(purpose.data()), 0};
  unsigned faults = 0;
  if (info != nullptr &&
      gnutls_certificate_verify_peers(static_cast<gnutls_session_t>(info->tls_session), &expected,
                                      1, &faults) == GNUTLS_E_SUCCESS &&
      faults == 0) {
    return absl::OkStatus();
  }
  return absl::UnauthenticatedError("this server needs a client certificate from its authority");
}

absl::Status HttpConnection::CheckPeerIsThere() const {
  pollfd peer = {.fd = socket_, .events = POLLRDHUP};
  return poll(&peer, 1, 0) > 0 ? absl::CancelledError("the caller hung up") : absl::OkStatus();
}

std::string HttpConnection::HeaderValue(const char* name) const {
  const char* value = MHD_lookup_connection_value(connection_, MHD_HEADER_KIND, name);
  return value == nullptr ? "" : value;
}

Call HttpConnection::CurrentCall() const {
  return {"http", route_->method, authorization_, [this] { return CheckPeerIsThere(); }};
}

}  // namespace rankbound::server
