#ifndef RANKBOUND_CLIENT_CLI_CERTIFICATE_OUTPUT_H_
#define RANKBOUND_CLIENT_CLI_CERTIFICATE_OUTPUT_H_

#include <string>

#include "rankbound/v1/certificate.pb.h"

namespace rankbound::cli {

// Lower bounds are rounded down.
std::string FormatLowerBound(double bound);

// Each prints nothing if there is nothing to say, and else starts with a blank line.
void PrintCertificate(const v1::Certificate& certificate);
void PrintTrainingBounds(const v1::Certificate& certificate,
                         const google::protobuf::RepeatedPtrField<v1::TrainingBound>& bounds);

}  // namespace rankbound::cli

#endif  // RANKBOUND_CLIENT_CLI_CERTIFICATE_OUTPUT_H_
