#ifndef RANKBOUND_SERVER_REPORT_COMPARISON_REPORT_H_
#define RANKBOUND_SERVER_REPORT_COMPARISON_REPORT_H_

#include <string>

#include "rankbound/v1/evaluation.pb.h"
#include "server/report/background.h"
#include "server/report/page.h"

namespace rankbound::server {

// The figures as plain text, to follow the summary. The response must have its `figures`.
std::string DetailsOf(const v1::CompareResponse& response);

// A self-contained HTML page. The response must have its summary and its curves too.
std::string ReportOf(const v1::CompareResponse& response);

// The parts of that page that a validation report takes.
void AddAskedSections(const v1::CompareResponse& response, Page& page);
Background BackgroundOf(const v1::CompareResponse& response);

// Such as "DeLong's paired test".
std::string ApproximateTestName(const v1::CompareResponse& response);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_REPORT_COMPARISON_REPORT_H_
