#ifndef RANKBOUND_SERVER_REPORT_SUMMARIES_H_
#define RANKBOUND_SERVER_REPORT_SUMMARIES_H_

#include <string>
#include <vector>

#include "rankbound/v1/evaluation.pb.h"

namespace rankbound::server {

// The answer in a few sentences. It is about the first of a response's `figures`.
std::string SummaryOf(const v1::EvaluateResponse& response, bool every_segment = false,
                      const std::vector<std::string>& named = {});
std::string SummaryOf(const v1::CompareResponse& response, bool every_segment = false);

// A line for each gate of a run or of a certificate, with a line feed before it.
std::string GateLines(const google::protobuf::RepeatedPtrField<v1::Figure>& figures);

// Such as "AUC of new minus AUC of old".
std::string DifferenceTitle(const v1::CompareResponse& response);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_REPORT_SUMMARIES_H_
