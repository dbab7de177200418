#ifndef RANKBOUND_SERVER_REPORT_CERTIFICATE_REPORT_H_
#define RANKBOUND_SERVER_REPORT_CERTIFICATE_REPORT_H_

#include <string>

#include "rankbound/v1/certificate.pb.h"
#include "server/report/text_layout.h"

// The words about a certificate, which runs, models and Certify share.
namespace rankbound::server {

using TrainingBounds = google::protobuf::RepeatedPtrField<v1::TrainingBound>;

// The answer in words.
// One that `is_in_doubt` is not called guaranteed.
std::string SummaryOf(const v1::Certificate& certificate, bool is_in_doubt = false);
// The rows that were dropped, and what was found in the table. Each sentence has a space before it.
std::string FindingsText(const v1::CertifiedData& data);

// A lower bound of a certificate, as its tables show it.
std::string LowerBoundText(double bound);

// Which rows were held out, such as "50% of each class". Empty unless they are part of the table.
std::string HeldOutText(const v1::Certificate& certificate);

// The column of weights. Empty if there is none.
std::string WeightsText(const v1::Certificate& certificate);

// Adds the certificate, what it assumes, and one line about the bounds on training rows.
void AddCertificateSections(const v1::Certificate& certificate, const TrainingBounds& bounds,
                            Sections& sections);

// Whose the scores are and what was checked, as rows of a name and a value. Nothing if rankbound
// ran the model.
TextRows CallerScoresFacts(const v1::Certificate& certificate);

// What W_phi is bounded by, as rows of a name and a value. Nothing if no phi was given.
TextRows RankCriterionFacts(const v1::Certificate& certificate);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_REPORT_CERTIFICATE_REPORT_H_
