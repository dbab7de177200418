#ifndef RANKBOUND_SERVER_REPORT_MODEL_REPORT_H_
#define RANKBOUND_SERVER_REPORT_MODEL_REPORT_H_

#include <string>

#include "rankbound/v1/model.pb.h"

namespace rankbound::server {

// An imported file may carry the certificate of another model.
bool IsCertified(const v1::Model& model);

// The answer in a sentence or two.
std::string SummaryOf(const v1::Model& model);
std::string SummaryOf(const v1::CertifyResponse& response);
std::string SummaryOf(const v1::VerifyCertificateResponse& response);

// The view for a list: it has no sections.
v1::View BriefViewOf(const v1::Model& model);
v1::View ViewOf(const v1::Model& model);
// The terms of its bounds, as plain text.
std::string BoundDetailsOf(const v1::Model& model);

// The figures as plain text, to follow the summary.
std::string DetailsOf(const v1::CertifyResponse& response);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_REPORT_MODEL_REPORT_H_
