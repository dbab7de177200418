#ifndef RANKBOUND_SERVER_PROGRAM_CREDENTIALS_H_
#define RANKBOUND_SERVER_PROGRAM_CREDENTIALS_H_

#include "absl/status/statusor.h"
#include "server/app/call/access.h"
#include "server/app/call/listener.h"
#include "server/program/settings.h"

namespace rankbound::server {

// From the token files, RANKBOUND_TOKEN and RANKBOUND_READ_TOKEN. No flag takes a token itself,
// since every user of a machine can see a command line.
absl::StatusOr<AccessPolicy> LoadTokens(const Settings& settings);

absl::StatusOr<TlsSettings> LoadTls(const Settings& settings);

// The OpenSSL of the wheel and of the image looks for certificate authorities where it was built.
// This points it to the system's, by SSL_CERT_FILE and SSL_CERT_DIR, unless those are set already.
void TrustTheSystemsAuthorities();

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_PROGRAM_CREDENTIALS_H_
