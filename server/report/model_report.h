#ifndef RANKBOUND_SERVER_REPORT_MODEL_REPORT_H_
#define RANKBOUND_SERVER_REPORT_MODEL_REPORT_H_

#include <string>

#include "rankbound/v1/model.pb.h"

namespace rankbound::server {

// The view for a list: it has no sections.
v1::View BriefViewOf(const v1::Model& model);
v1::View ViewOf(const v1::Model& model);

// The figures as plain text, to follow the summary.
std::string DetailsOf(const v1::CertifyResponse& response);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_REPORT_MODEL_REPORT_H_
