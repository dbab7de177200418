#include "server/app/call/listener.h"

#include <arpa/inet.h>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "core/base/status.h"

namespace rankbound::server {

absl::StatusOr<ListenAddress> ListenAddress::Parse(const std::string& text) {
  const size_t colon = text.rfind(':');
  ListenAddress address = {.host = text.substr(0, colon)};
  if (address.host == "localhost") address.host = "127.0.0.1";
  const bool bracketed = address.host.starts_with('[') && address.host.ends_with(']');
  if (bracketed) address.host = address.host.substr(1, address.host.size() - 2);
  in6_addr parsed;
  if (colon == std::string::npos || !absl::SimpleAtoi(text.substr(colon + 1), &address.port) ||
      address.port < 0 || address.port > 65535 ||
      inet_pton(bracketed ? AF_INET6 : AF_INET, address.host.c_str(), &parsed) != 1) {
    return InvalidArgument(
        "{} is not an address to listen on; write it as 127.0.0.1:8080, 0.0.0.0:8080 or [::1]:8080",
        Quoted(text));
  }
  return address;
}

std::string ListenAddress::ToString() const {
  return is_ipv6() ? fmt::format("[{}]:{}", host, port) : fmt::format("{}:{}", host, port);
}

bool IsLoopbackHost(const std::string& host) {
  if (in_addr ipv4; inet_pton(AF_INET, host.c_str(), &ipv4) == 1) {
    return ntohl(ipv4.s_addr) >> 24 == 127;
  }
  if (in6_addr ipv6; inet_pton(AF_INET6, host.c_str(), &ipv6) == 1) {
    return IN6_IS_ADDR_LOOPBACK(&ipv6);
  }
  return absl::EqualsIgnoreCase(host, "localhost");
}

}  // namespace rankbound::server
