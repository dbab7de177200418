#include "client/cpp/tls_check.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/x509.h>

#include <memory>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"

namespace rankbound::client {
namespace {

// The first of its kind in the text, or null.
template <typename Object, typename Read>
std::unique_ptr<Object, void (*)(Object*)> ReadPem(const std::string& text, Read read,
                                                   void (*free)(Object*)) {
  const std::unique_ptr<BIO, decltype(&BIO_free)> stream(
      BIO_new_mem_buf(text.data(), static_cast<int>(text.size())), BIO_free);
  pem_password_cb* const no_password = [](char*, int, int, void*) { return -1; };
  return {read(stream.get(), nullptr, no_password, nullptr), free};
}

}  // namespace

absl::Status CheckTlsOptions(const TlsOptions& tls, const TlsNames& names) {
  // gRPC would take what is left in OpenSSL's queue for errors of its own.
  const absl::Cleanup clear_errors = [] { ERR_clear_error(); };
  const auto fault = [](const auto&... words) {
    return absl::InvalidArgumentError(absl::StrCat(words...));
  };
  if (!tls.ca.empty() && ReadPem(tls.ca, PEM_read_bio_X509_AUX, X509_free) == nullptr)
    return fault(names.ca, " has no certificate in PEM form");
  if (tls.certificate.empty() && tls.key.empty()) return absl::OkStatus();
  const auto certificate = ReadPem(tls.certificate, PEM_read_bio_X509_AUX, X509_free);
  if (certificate == nullptr) return fault(names.certificate, " has no certificate in PEM form");
  if (X509_cmp_current_time(X509_get0_notAfter(certificate.get())) < 0)
    return fault("the certificate in ", names.certificate, " has expired");
  const auto key = ReadPem(tls.key, PEM_read_bio_PrivateKey, EVP_PKEY_free);
  if (key == nullptr)
    return fault(names.key, " has no private key in PEM form and without a password");
  if (X509_check_private_key(certificate.get(), key.get()) != 1)
    return fault(names.key, " is not the private key of ", names.certificate);
  return absl::OkStatus();
}

}  // namespace rankbound::client
