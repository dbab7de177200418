#ifndef RANKBOUND_CORE_CERTIFY_ASSUMPTIONS_H_
#define RANKBOUND_CORE_CERTIFY_ASSUMPTIONS_H_

#include "core/base/guarantee.h"
#include "core/certify/plan.h"

namespace rankbound {

// Add what a certificate rests on to what its method does.
void AssumeForHoldout(const CertificatePlan& plan, bool by_subject, Guarantee& guarantee);
void AssumeForLatestRows(bool by_subject, Guarantee& guarantee);
void AssumeForTrainingRows(const CertificatePlan& plan, bool by_subject, Guarantee& guarantee);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_CERTIFY_ASSUMPTIONS_H_
