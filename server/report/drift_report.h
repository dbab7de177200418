#ifndef RANKBOUND_SERVER_REPORT_DRIFT_REPORT_H_
#define RANKBOUND_SERVER_REPORT_DRIFT_REPORT_H_

#include <string>
#include <vector>

#include "rankbound/v1/drift.pb.h"
#include "server/report/background.h"
#include "server/report/page.h"

namespace rankbound::server {

// Whether a column does enough to tell the tables apart to be named for that alone.
inline bool IsReliedOn(const v1::ColumnShift& column) { return column.importance() >= 0.1; }

// Remarks on what the figures can and cannot show.
std::vector<std::string> NotesOn(const v1::DriftResponse& response);

// The answer in words. The response must have its `figures`.
std::string SummaryOf(const v1::DriftResponse& response);

// The figures as plain text, to follow the summary.
std::string DetailsOf(const v1::DriftResponse& response);

// A self-contained HTML page. The response must have its summary too.
std::string ReportOf(const v1::DriftResponse& response);

// The parts of that page that a validation report takes.
void AddAskedSections(const v1::DriftResponse& response, Page& page);
Background BackgroundOf(const v1::DriftResponse& response);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_REPORT_DRIFT_REPORT_H_
