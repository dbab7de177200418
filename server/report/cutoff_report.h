#ifndef RANKBOUND_SERVER_REPORT_CUTOFF_REPORT_H_
#define RANKBOUND_SERVER_REPORT_CUTOFF_REPORT_H_

#include <array>
#include <string>
#include <string_view>
#include <utility>

#include <span>
#include "core/base/rounding.h"
#include "rankbound/v1/evaluation.pb.h"
#include "server/report/figures.h"

namespace rankbound::server {

// A cut-off's figures by id, those that are not set included.
std::array<std::pair<std::string_view, const v1::Figure*>, 8> FiguresOf(const v1::Cutoff& cutoff);

// Which rows a threshold flags, such as "score >= 0.5".
std::string RuleText(double threshold, const v1::InputSummary& input);

// Whether RuleText can write it in a few digits, as "score >= 0.5" or as "score > 0.5".
bool IsBriefThreshold(double threshold);

// The number to print for a threshold: the one of fewest digits, but at least four, that flags the
// same ones of `scores` and lies in `allowed`.
double ShortThreshold(double threshold, std::span<const double> scores, Interval allowed);

// The answer in a sentence or two. `is_rounded` is about the threshold in its rule.
std::string SummaryOf(const v1::Cutoff& cutoff, bool is_rounded);

// Each is empty if there is nothing to show.
TextRows CutoffTable(const v1::Cutoff& cutoff);
TextRows CountsTable(const v1::Cutoff& cutoff);
TextRows GainsTable(const v1::EvaluateResponse& response);
TextRows SegmentCutoffTable(const SegmentList& segments);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_REPORT_CUTOFF_REPORT_H_
