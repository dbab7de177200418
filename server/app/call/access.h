#ifndef RANKBOUND_SERVER_APP_CALL_ACCESS_H_
#define RANKBOUND_SERVER_APP_CALL_ACCESS_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"

namespace rankbound::server {

enum class Access { kRead, kWrite };

// Decides a call by its bearer token. With no tokens at all, everything is allowed. Thread-safe.
class AccessPolicy {
 public:
  // Refuses a token that is short or could not travel in a header, without repeating it.
  absl::Status AddToken(std::string_view token, Access access);

  bool requires_token() const { return !tokens_.empty(); }

  // `authorization` is the value of that header. The time taken says nothing about the tokens.
  absl::Status Check(std::string_view authorization, Access needed) const;

 private:
  struct Token {
    std::string digest;
    Access access;
  };

  std::vector<Token> tokens_;
};

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_CALL_ACCESS_H_
