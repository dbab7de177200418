#include "server/app/call/access.h"

#include <openssl/crypto.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "core/base/digest.h"
#include "core/base/status.h"

namespace rankbound::server {

absl::Status AccessPolicy::AddToken(std::string_view token, Access access) {
  if (token.size() < 16 || !std::all_of(token.begin(), token.end(), absl::ascii_isgraph)) {
    return InvalidArgument(
        "a token needs at least 16 printable ASCII characters and no spaces; make one with "
        "`openssl rand -hex 32`");
  }
  tokens_.push_back({DigestOf(token), access});
  return absl::OkStatus();
}

absl::Status AccessPolicy::Check(std::string_view authorization, Access needed) const {
  if (!requires_token()) return absl::OkStatus();
  constexpr absl::string_view kScheme = "Bearer ";
  if (!absl::StartsWithIgnoreCase({authorization.data(), authorization.size()}, kScheme)) {
    return absl::UnauthenticatedError(
        "this server needs a token: set RANKBOUND_TOKEN, or send the header "
        "\"authorization: Bearer TOKEN\"");
  }
  // Digests have one length, so the comparison does not show a token's length either.
  const std::string digest = DigestOf(authorization.substr(kScheme.size()));
  bool known = false;
  bool may_write = false;
  for (const Token& token : tokens_) {
    const bool matches = CRYPTO_memcmp(digest.data(), token.digest.data(), digest.size()) == 0;
    known |= matches;
    may_write |= matches & (token.access == Access::kWrite);
  }
  if (!known) return absl::UnauthenticatedError("the token is not one of this server's");
  if (needed == Access::kWrite && !may_write) {
    return absl::PermissionDeniedError("the token is read-only, and this call changes something");
  }
  return absl::OkStatus();
}

}  // namespace rankbound::server
