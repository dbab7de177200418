#ifndef RANKBOUND_SERVER_REPORT_SUMMARIES_H_
#define RANKBOUND_SERVER_REPORT_SUMMARIES_H_

#include <string>

#include "core/base/delta.h"
#include "core/interval/sample_size.h"
#include "rankbound/v1/evaluation.pb.h"

namespace rankbound::server {

// The answer in a few sentences.
std::string SummaryOf(const v1::EvaluateResponse& response);
std::string SummaryOf(const v1::CompareResponse& response);
std::string SummaryOf(const SampleSizeQuestion& question, SampleSize size, Delta delta);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_REPORT_SUMMARIES_H_
