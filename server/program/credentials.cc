#include "server/program/credentials.h"

#include <cstdlib>
#include <cstring>
#include <fstream>
#include <sstream>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "core/base/status.h"

namespace rankbound::server {
namespace {

// An empty file is refused: taking it for "no credentials" would open the server up.
absl::StatusOr<std::string> ReadCredentialFile(const std::string& path) {
  if (path.empty()) return "";
  std::ifstream file(path);
  if (!file) return InvalidArgument("cannot read {}: {}", path, std::strerror(errno));
  std::ostringstream text;
  text << file.rdbuf();
  if (absl::StripAsciiWhitespace(text.str()).empty()) return InvalidArgument("{} is empty", path);
  return text.str();
}

absl::Status AddTokens(const std::string& lines, const std::string& source, Access access,
                       AccessPolicy& policy) {
  for (absl::string_view line : absl::StrSplit(lines, '\n', absl::SkipWhitespace())) {
    const auto status = policy.AddToken(std::string(absl::StripAsciiWhitespace(line)), access);
    if (!status.ok()) return InvalidArgument("{}: {}", source, std::string(status.message()));
  }
  return absl::OkStatus();
}

absl::Status AddTokensFrom(const std::string& path, const char* variable, Access access,
                           AccessPolicy& policy) {
  RB_ASSIGN_OR_RETURN(const std::string lines, ReadCredentialFile(path));
  RB_RETURN_IF_ERROR(AddTokens(lines, path, access, policy));
  const char* value = std::getenv(variable);
  return AddTokens(value == nullptr ? "" : value, variable, access, policy);
}

}  // namespace

absl::StatusOr<AccessPolicy> LoadTokens(const Settings& settings) {
  AccessPolicy policy;
  RB_RETURN_IF_ERROR(AddTokensFrom(settings.token_file, "RANKBOUND_TOKEN", Access::kWrite, policy));
  RB_RETURN_IF_ERROR(
      AddTokensFrom(settings.read_token_file, "RANKBOUND_READ_TOKEN", Access::kRead, policy));
  return policy;
}

absl::StatusOr<TlsSettings> LoadTls(const Settings& settings) {
  TlsSettings tls;
  RB_ASSIGN_OR_RETURN(tls.certificate, ReadCredentialFile(settings.tls_cert));
  RB_ASSIGN_OR_RETURN(tls.key, ReadCredentialFile(settings.tls_key));
  RB_ASSIGN_OR_RETURN(tls.client_ca, ReadCredentialFile(settings.tls_client_ca));
  if (tls.certificate.empty() && !tls.client_ca.empty()) {
    return InvalidArgument("--tls-client-ca needs --tls-cert and --tls-key");
  }
  return tls;
}

}  // namespace rankbound::server
