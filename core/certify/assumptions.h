#ifndef RANKBOUND_CORE_CERTIFY_ASSUMPTIONS_H_
#define RANKBOUND_CORE_CERTIFY_ASSUMPTIONS_H_

#include <string>
#include <vector>

#include "core/certify/plan.h"

namespace rankbound {

// What a certificate rests on, in sentences. Verification compares them with the stored ones, so
// their wording is part of the certificate's version.

std::vector<std::string> HoldoutAssumptions(const CertificatePlan& plan, bool by_subject);
std::vector<std::string> TrainingRowAssumptions(const CertificatePlan& plan, bool by_subject);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_CERTIFY_ASSUMPTIONS_H_
