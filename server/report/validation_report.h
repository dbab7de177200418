#ifndef RANKBOUND_SERVER_REPORT_VALIDATION_REPORT_H_
#define RANKBOUND_SERVER_REPORT_VALIDATION_REPORT_H_

#include <string>

#include "google/protobuf/timestamp.pb.h"
#include "rankbound/v1/validation.pb.h"

namespace rankbound::server {

// The verdict on the whole plan, what its confidence covers, and what did not pass. The response
// must have its findings and its warnings.
std::string SummaryOf(const v1::ValidateResponse& response);

// Each check's answer as plain text, to follow the summary.
std::string DetailsOf(const v1::ValidateResponse& response);

// A self-contained HTML page. The response must have its summary, and its checks their curves.
std::string ReportOf(const v1::ValidateResponse& response, const google::protobuf::Timestamp& now);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_REPORT_VALIDATION_REPORT_H_
