#ifndef RANKBOUND_SERVER_REPORT_CERTIFICATE_REPORT_H_
#define RANKBOUND_SERVER_REPORT_CERTIFICATE_REPORT_H_

#include <string>

#include "rankbound/v1/certificate.pb.h"
#include "server/report/text_layout.h"

// The words about a certificate, which runs, models and Certify share.
namespace rankbound::server {

using TrainingBounds = google::protobuf::RepeatedPtrField<v1::TrainingBound>;

// The answer in words.
std::string SummaryOf(const v1::Certificate& certificate);

// A lower bound of a certificate, as its tables show it.
std::string LowerBoundText(double bound);

// Such as "empirical_loss 0.0412, complexity 1.3". With `leading_only`, the terms that are only
// steps on the way to others are left out.
std::string TermsText(const google::protobuf::RepeatedPtrField<v1::Term>& terms,
                      bool leading_only = false);

// Adds the certificate, what it assumes, and the bounds on training rows.
void AddCertificateSections(const v1::Certificate& certificate, const TrainingBounds& bounds,
                            Sections& sections);

// What W_phi is bounded by, as rows of a name and a value. Nothing if no phi was given.
TextRows RankCriterionFacts(const v1::Certificate& certificate);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_REPORT_CERTIFICATE_REPORT_H_
