#ifndef RANKBOUND_SERVER_REPORT_RUN_REPORT_H_
#define RANKBOUND_SERVER_REPORT_RUN_REPORT_H_

#include <string>

#include "rankbound/v1/training.pb.h"
#include "server/report/plots.h"

namespace rankbound::server {

// The answer, why there is none, or how far the run has come.
std::string SummaryOf(const v1::Run& run);

// The view for a list: it has no sections.
v1::View BriefViewOf(const v1::Run& run);
v1::View ViewOf(const v1::Run& run);

// A self-contained HTML page about a run that has its result. `curve` is that of the rows that it
// was certified on, and `band` may be empty.
std::string ReportOf(const v1::Run& run, RocCurve curve, RocBand band);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_REPORT_RUN_REPORT_H_
