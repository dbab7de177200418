#ifndef RANKBOUND_SERVER_HTTP_BROWSER_GUARD_H_
#define RANKBOUND_SERVER_HTTP_BROWSER_GUARD_H_

#include <string>

#include "absl/status/status.h"

namespace rankbound::server {

// The headers that say where a request comes from. Empty where absent.
struct Provenance {
  std::string host;
  std::string origin;
};

// Keeps other web sites from using a visitor's browser against the server. A request from another
// origin is refused. With `loopback_only`, so is one for any other host name, which is how a site
// that has pointed its own name at 127.0.0.1 shows itself.
absl::Status CheckProvenance(const Provenance& provenance, bool loopback_only);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_HTTP_BROWSER_GUARD_H_
