#ifndef RANKBOUND_SERVER_REPORT_RUN_REPORT_H_
#define RANKBOUND_SERVER_REPORT_RUN_REPORT_H_

#include <string>

#include "rankbound/v1/training.pb.h"

namespace rankbound::server {

// The answer, why there is none, or how far the run has come.
std::string SummaryOf(const v1::Run& run);

// The view for a list: it has no sections.
v1::View BriefViewOf(const v1::Run& run);
v1::View ViewOf(const v1::Run& run);

// Facts about how a model was found. Each is empty if there is nothing to say.
std::string SolverText(const v1::Fit& fit);
std::string TuningText(const v1::Run& run);
std::string CodesText(const v1::Fit& fit);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_REPORT_RUN_REPORT_H_
