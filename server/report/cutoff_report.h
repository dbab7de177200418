#ifndef RANKBOUND_SERVER_REPORT_CUTOFF_REPORT_H_
#define RANKBOUND_SERVER_REPORT_CUTOFF_REPORT_H_

#include <array>
#include <string>
#include <string_view>
#include <utility>

#include "rankbound/v1/evaluation.pb.h"
#include "server/report/figures.h"

namespace rankbound::server {

// A cut-off's figures by id, those that are not set included.
std::array<std::pair<std::string_view, const v1::Figure*>, 6> FiguresOf(const v1::Cutoff& cutoff);

// Which rows a threshold flags, such as "score >= 0.5".
std::string RuleText(double threshold, const v1::InputSummary& input);

// The answer in a sentence or two.
std::string SummaryOf(const v1::Cutoff& cutoff);

// Each is empty if there is nothing to show.
TextRows CutoffTable(const v1::Cutoff& cutoff);
TextRows GainsTable(const v1::EvaluateResponse& response);
TextRows SegmentCutoffTable(const SegmentList& segments);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_REPORT_CUTOFF_REPORT_H_
