#ifndef RANKBOUND_SERVER_REPORT_PLAN_REPORT_H_
#define RANKBOUND_SERVER_REPORT_PLAN_REPORT_H_

#include "core/base/delta.h"
#include "core/interval/sample_size.h"
#include "rankbound/v1/evaluation.pb.h"

namespace rankbound::server {

// Writes the summary, the assumptions and the details of a forecast of the sample size.
void DescribePlan(const SampleSizeQuestion& question, bool is_correlation_stated, SampleSize size,
                  Delta delta, v1::PlanSampleSizeResponse& response);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_REPORT_PLAN_REPORT_H_
