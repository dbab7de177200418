#include "server/http/browser_guard.h"

#include "absl/strings/match.h"
#include "core/base/status.h"
#include "server/app/call/listener.h"

namespace rankbound::server {
namespace {

std::string WithoutPort(const std::string& host) {
  return host.starts_with('[') ? host.substr(1, host.find(']') - 1)
                               : host.substr(0, host.find(':'));
}

}  // namespace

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

}  // namespace rankbound::server
