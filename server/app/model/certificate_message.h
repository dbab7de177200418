#ifndef RANKBOUND_SERVER_APP_MODEL_CERTIFICATE_MESSAGE_H_
#define RANKBOUND_SERVER_APP_MODEL_CERTIFICATE_MESSAGE_H_

#include <string>

#include <span>
#include "absl/status/statusor.h"
#include "core/certify/certificate.h"
#include "rankbound/v1/certificate.pb.h"
#include "server/app/model/labelled_data.h"

namespace rankbound::server {

// A certificate as it is sent and stored.
struct Certified {
  v1::Certificate certificate;
  google::protobuf::RepeatedPtrField<v1::TrainingBound> training_bounds;
  Certificate source;  // For gates and for a report.
};

// Calls Certify, and names the model and the data in the result. `holdout` may be null.
absl::StatusOr<Certified> CertifyOn(const Model& model, const LabelledData& data,
                                    const LabelledData* holdout, const CertificatePlan& plan,
                                    Work& work);

// The same from what the core has certified, with no model named. `counted` is the table whose
// rows it counts.
Certified CertifiedOf(Certificate result, const LabelledData& data, const LabelledData& counted,
                      const CertificatePlan& plan);

// With the curve of the certificate's rows, if there is a certificate.
v1::CertificateNotes NotesOf(const Certified& certified, const std::string& file_name,
                             std::span<const std::string> warnings);

// Adds what a bound assumes about the copies among these rows, if anything.
void AssumeOfCopies(const LabelledData& data, const CertificatePlan& plan, Guarantee& guarantee);

// With the bound, the counts and the version filled in.
v1::Certificate CertificateOf(const AucBound& bound, int64_t positives, int64_t negatives);

// Short enough to type, and to pass to any library that takes a seed.
uint64_t DrawnSeed();
// With none given, it draws one.
void SetSeed(std::optional<uint64_t> given, CertificatePlan& plan);
// Sets the plan's margin options and Corollary 7's constants.
absl::Status ReadBoundOptions(const v1::BoundOptions& options, CertificatePlan& plan);
// The plan that recomputes a certificate.
absl::StatusOr<CertificatePlan> PlanOf(const v1::Certificate& certificate);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MODEL_CERTIFICATE_MESSAGE_H_
