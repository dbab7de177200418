#ifndef RANKBOUND_CORE_CERTIFY_ROW_BOUNDS_H_
#define RANKBOUND_CORE_CERTIFY_ROW_BOUNDS_H_

#include <vector>

#include "core/certify/certificate.h"

// The bounds of a certificate, once it is settled which rows count. W_phi is taken at `prevalence`.
namespace rankbound {

// Whether the rows meet what the caller states. The design points to nothing.
absl::StatusOr<RowDesign> StatedDesign(const Examples& examples, const CertificatePlan& plan,
                                       Work& work);

// `scores` are those of `certificate.rows`.
absl::Status BoundOnHeldOutRows(std::vector<double> scores, const Examples& examples,
                                const CertificatePlan& plan, double prevalence, Delta delta,
                                Certificate& certificate, Work& work);

// For a kernel ranker. If no rows are held out, the last of them becomes the certificate's bound.
absl::Status BoundOnTrainingRows(const Model& model, const Examples& examples,
                                 const RowSet& counted, const CertificatePlan& plan,
                                 double prevalence, Delta delta, Certificate& certificate,
                                 Work& work);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_CERTIFY_ROW_BOUNDS_H_
