#include "server/http/http_connection.h"

#include <gnutls/gnutls.h>
#include <gnutls/x509.h>
#include <poll.h>
#include <sys/socket.h>

#include <cstdint>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "core/base/status.h"
#include "server/app/call/listener.h"
#include "server/http/reply.h"

namespace rankbound::server {
namespace {

// The headers that say where a request comes from. Empty where absent.
struct Provenance {
  std::string host;
  std::string origin;
};

std::string WithoutPort(const std::string& host) {
  return host.starts_with('[') ? host.substr(1, host.find(']') - 1)
                               : host.substr(0, host.find(':'));
}

// Keeps other web sites from using a visitor's browser against the server. A request from another
// origin is refused. With `loopback_only`, so is one for any other host name, which is how a site
// that has pointed its own name at 127.0.0.1 shows itself.
absl::Status CheckProvenance(const Provenance& provenance, bool loopback_only) {
  const auto& [host, origin] = provenance;
  if (loopback_only && !host.empty() && !IsLoopbackHost(WithoutPort(host))) {
    return Error(absl::StatusCode::kPermissionDenied,
                 "the Host header is {}, but without a token this server answers only to localhost",
                 Quoted(host));
  }
  if (origin.empty() || absl::EqualsIgnoreCase(origin, "http://" + host) ||
      absl::EqualsIgnoreCase(origin, "https://" + host)) {
    return absl::OkStatus();
  }
  return Error(absl::StatusCode::kPermissionDenied,
               "the Origin header is {}, and pages of other sites may not call this server",
               Quoted(origin));
}

// A caller that is refused while it still sends would see a reset in place of the reason, so the
// rest of its body is read and thrown away. Of a stranger's body, only this much is.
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

HttpConnection::HttpConnection(const Router& router, HttpPolicy policy, ConnectionTable& table,
                               MHD_Connection* connection)
    : router_(router),
      application_(router.application()),
      policy_(policy),
      table_(table),
      connection_(connection),
      socket_(MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd),
      guard_(application_.sweeper(),
             std::chrono::seconds(application_.backend().limits.idle_timeout_seconds),
             [socket = socket_] { shutdown(socket, SHUT_RDWR); }) {
  table_.Opened(socket_);
  guard_.StartWaiting();
}

bool HttpConnection::OnHeaders(std::string_view verb, std::string_view path,
                               std::string_view version) {
  request_ = std::make_unique<HttpRequest>(application_.backend().memory);
  request_->content_type = HeaderValue("Content-Type");
  authorization_ = HeaderValue("Authorization");
  route_ = nullptr;
  received_bytes_ = discarded_bytes_ = 0;
  is_authorized_ = false;
  may_probe_ = version == MHD_HTTP_VERSION_1_1;
  next_probe_.reset();
  MHD_get_connection_values_n(connection_, MHD_GET_ARGUMENT_KIND, AddQueryParameter,
                              request_.get());

  int64_t declared_bytes = 0;
  if (!absl::SimpleAtoi(HeaderValue("Content-Length"), &declared_bytes)) declared_bytes = 0;
  refusal_ = Admit(verb, path);
  refusal_.Update(application_.backend().limits.CheckUpload(declared_bytes));
  const bool answer_now =
      (!is_authorized_ && declared_bytes > kMostDiscardedBytes) || !HeaderValue("Expect").empty();
  return refusal_.ok() || !answer_now || Answer();
}

absl::Status HttpConnection::Admit(std::string_view verb, std::string_view path) {
  RB_RETURN_IF_ERROR(
      CheckProvenance({HeaderValue("Host"), HeaderValue("Origin")}, policy_.loopback_only));
  RB_ASSIGN_OR_RETURN(route_, router_.Match(verb, path, request_->id));
  if (route_->method.empty()) return absl::OkStatus();
  RB_RETURN_IF_ERROR(CheckCertificate());
  RB_RETURN_IF_ERROR(application_.calls().Authorize(CurrentCall()));
  is_authorized_ = true;
  return table_.StartCall(socket_);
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
  if (discarded_bytes_ == 0) refused_since_ = std::chrono::steady_clock::now();
  discarded_bytes_ += std::ssize(piece);
  return MayDiscardMore();
}

bool HttpConnection::MayDiscardMore() const {
  if (!is_authorized_) return discarded_bytes_ <= kMostDiscardedBytes;
  const std::chrono::seconds patience(application_.backend().limits.idle_timeout_seconds);
  return std::chrono::steady_clock::now() < refused_since_ + patience;
}

bool HttpConnection::OnBodyEnd() { return Answer(); }

void HttpConnection::OnFinished() {
  // The connection ended before its refusal could be sent, which the log must still show.
  if (!refusal_.ok() && route_ != nullptr && !route_->method.empty()) {
    application_.calls().Serve(CurrentCall(), [&](Work&) { return refusal_; }).IgnoreError();
  }
  refusal_ = absl::OkStatus();
  table_.EndCall(socket_);
  request_.reset();
  guard_.StartWaiting();
}

bool HttpConnection::Answer() {
  guard_.StopWaiting();
  HttpResponse response;
  Work::Lease memory;
  const auto handle = [&](Work& work) {
    RB_RETURN_IF_ERROR(refusal_);
    {
      Work computing([&] { return work.Check(); }, application_.backend().memory);
      RB_ASSIGN_OR_RETURN(response, route_->handler(*request_, computing));
    }
    RB_ASSIGN_OR_RETURN(memory, HoldResponse(static_cast<int64_t>(response.body.size()), work));
    return absl::OkStatus();
  };
  Work unlimited;
  const absl::Status status = route_ == nullptr || route_->method.empty()
                                  ? handle(unlimited)
                                  : application_.calls().Serve(CurrentCall(), handle);
  refusal_ = absl::OkStatus();
  request_->body.Clear();
  return QueueReply(connection_,
                    status.ok() ? std::move(response) : HttpResponse::FromError(status),
                    std::move(memory));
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

// A caller that has only closed its sending side still waits for the answer. It looks like one that
// has left, until something is sent to it: the one that has left then resets the connection.
absl::Status HttpConnection::CheckPeerIsThere() {
  pollfd peer = {.fd = socket_, .events = POLLRDHUP};
  if (poll(&peer, 1, 0) <= 0) return absl::OkStatus();
  if ((peer.revents & (POLLHUP | POLLERR)) != 0) return absl::CancelledError("the caller hung up");
  const auto now = std::chrono::steady_clock::now();
  if (!next_probe_.has_value()) next_probe_ = now + std::chrono::seconds(1);
  if (may_probe_ && now >= *next_probe_) {
    next_probe_ = now + std::chrono::seconds(10);
    ProbePeer();
  }
  return absl::OkStatus();
}

// HTTP/1.1 lets any number of these come before the response.
void HttpConnection::ProbePeer() const {
  constexpr std::string_view kInterim = "HTTP/1.1 100 Continue\r\n\r\n";
  const auto* tls = MHD_get_connection_info(connection_, MHD_CONNECTION_INFO_GNUTLS_SESSION);
  if (tls != nullptr && tls->tls_session != nullptr) {
    gnutls_record_send(static_cast<gnutls_session_t>(tls->tls_session), kInterim.data(),
                       kInterim.size());
  } else {
    send(socket_, kInterim.data(), kInterim.size(), MSG_NOSIGNAL);
  }
}

std::string HttpConnection::HeaderValue(const char* name) const {
  const char* value = MHD_lookup_connection_value(connection_, MHD_HEADER_KIND, name);
  return value == nullptr ? "" : value;
}

Call HttpConnection::CurrentCall() {
  return {"http", route_->method, authorization_, [this] { return CheckPeerIsThere(); }};
}

}  // namespace rankbound::server
