#ifndef RANKBOUND_SERVER_REPORT_DRIFT_REPORT_H_
#define RANKBOUND_SERVER_REPORT_DRIFT_REPORT_H_

#include <string>

#include "rankbound/v1/drift.pb.h"
#include "server/report/page.h"

namespace rankbound::server {

// The answer in words. The response must have its `figures`.
std::string SummaryOf(const v1::DriftResponse& response);

// The figures as plain text, to follow the summary.
std::string DetailsOf(const v1::DriftResponse& response);

// A self-contained HTML page. The response must have its summary too.
std::string ReportOf(const v1::DriftResponse& response);
// All of that page but its title and its methods.
void AddResult(const v1::DriftResponse& response, Page& page);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_REPORT_DRIFT_REPORT_H_
