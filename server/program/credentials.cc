#include "server/program/credentials.h"

#include <openssl/ssl.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <fstream>
#include <memory>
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

// The transports would start with some of these faults, and name another cause for the rest.
absl::Status CheckTlsFiles(const Settings& settings) {
  const std::unique_ptr<SSL_CTX, decltype(&SSL_CTX_free)> context(SSL_CTX_new(TLS_server_method()),
                                                                  SSL_CTX_free);
  if (context == nullptr) return ResourceExhausted("no memory for TLS");
  SSL_CTX_set_default_passwd_cb(context.get(), [](char*, int, int, void*) { return 0; });
  if (SSL_CTX_use_certificate_chain_file(context.get(), settings.tls_cert.c_str()) != 1)
    return InvalidArgument("--tls-cert: {} has no usable certificate in PEM form",
                           settings.tls_cert);
  if (X509_cmp_current_time(X509_get0_notAfter(SSL_CTX_get0_certificate(context.get()))) < 0)
    return InvalidArgument("--tls-cert: the certificate in {} has expired", settings.tls_cert);
  if (SSL_CTX_use_PrivateKey_file(context.get(), settings.tls_key.c_str(), SSL_FILETYPE_PEM) != 1 ||
      SSL_CTX_check_private_key(context.get()) != 1) {
    return InvalidArgument(
        "--tls-key: {} is not the certificate's private key, in PEM form and without a password",
        settings.tls_key);
  }
  if (!settings.tls_client_ca.empty() &&
      SSL_CTX_load_verify_locations(context.get(), settings.tls_client_ca.c_str(), nullptr) != 1) {
    return InvalidArgument("--tls-client-ca: {} has no certificate in PEM form",
                           settings.tls_client_ca);
  }
  return absl::OkStatus();
}

}  // namespace

void TrustTheSystemsAuthorities() {
  // Those of Debian, Red Hat, SUSE and Alpine.
  for (const char* file : {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
                           "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"}) {
    if (access(file, R_OK) == 0) setenv("SSL_CERT_FILE", file, /*overwrite=*/0);
  }
  setenv("SSL_CERT_DIR", "/etc/ssl/certs", /*overwrite=*/0);
}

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
  if (!tls.certificate.empty()) RB_RETURN_IF_ERROR(CheckTlsFiles(settings));
  return tls;
}

}  // namespace rankbound::server
