#ifndef RANKBOUND_SERVER_REPORT_EVALUATION_REPORT_H_
#define RANKBOUND_SERVER_REPORT_EVALUATION_REPORT_H_

#include <string>

#include "rankbound/v1/evaluation.pb.h"
#include "server/report/background.h"
#include "server/report/page.h"

namespace rankbound::server {

// The figures as plain text, to follow the summary. The response must have its `figures`.
std::string DetailsOf(const v1::EvaluateResponse& response);

// A self-contained HTML page. The response must have its summary and its curves too.
std::string ReportOf(const v1::EvaluateResponse& response);

// Whether the scores were checked as probabilities. The ratio can be asked for without the bins.
bool HasCalibration(const v1::EvaluateResponse& response);

// The parts of that page that a validation report takes. The table has a header, and then a row for
// each of the response's `figures` in their order.
Page::Rows FigureTable(const v1::EvaluateResponse& response);
// The first figure's intervals by each method. Empty unless a bootstrap or baselines were asked
// for.
Page::Rows OtherIntervalTable(const v1::EvaluateResponse& response);
void AddAskedSections(const v1::EvaluateResponse& response, Page& page);
Background BackgroundOf(const v1::EvaluateResponse& response);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_REPORT_EVALUATION_REPORT_H_
