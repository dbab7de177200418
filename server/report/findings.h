#ifndef RANKBOUND_SERVER_REPORT_FINDINGS_H_
#define RANKBOUND_SERVER_REPORT_FINDINGS_H_

#include <string>
#include <vector>

#include "rankbound/v1/validation.pb.h"

// What the first page of a validation report has to tell.
namespace rankbound::server {

// Calls `visit` with the check's response, whichever kind it is.
template <typename Visit>
auto VisitResult(const v1::CheckResult& check, Visit visit) {
  if (check.has_comparison()) return visit(check.comparison());
  return check.has_drift() ? visit(check.drift()) : visit(check.evaluation());
}

// A figure with a title that tells it from all others of its check.
struct TitledFigure {
  std::string title;
  v1::Figure figure;
};

// Those with a gate, on all rows together.
std::vector<TitledFigure> GatedFiguresOf(const v1::CheckResult& check);

// The figures that stand for a check on the first page: those with a gate, or else those that were
// asked for. If segments or the like have had the last word, one more has only that verdict.
std::vector<TitledFigure> HeadlineFiguresOf(const v1::CheckResult& check);

// Such as "at least 0.5" or "0.8 to 1.25".
std::string LimitText(const v1::Gate& gate);

// The response's `findings`. It must have its checks and its confidence.
std::vector<std::string> FindingsOf(const v1::ValidateResponse& response);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_REPORT_FINDINGS_H_
