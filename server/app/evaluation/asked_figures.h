#ifndef RANKBOUND_SERVER_APP_EVALUATION_ASKED_FIGURES_H_
#define RANKBOUND_SERVER_APP_EVALUATION_ASKED_FIGURES_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/figure/registry.h"
#include "rankbound/v1/evaluation.pb.h"
#include "server/app/evaluation/scored_rows.h"

namespace rankbound::server {

// One figure that a request names or has a gate on, with one setting of what it needs.
struct AskedFigure {
  bool is_auc() const { return kind->id == "auc"; }
  bool follows_the_auc() const { return kind->follows_the_auc(); }
  // A stated prevalence is not that of a segment.
  bool applies_to_a_segment() const {
    return !(terms.prevalence && kind->has(FigureKind::kUsesPrevalence));
  }
  // The scorer's place is that among the request's scorers.
  FigureTerms TermsOf(int scorer) const;

  const FigureKind* kind = &KindOf("auc");
  FigureTerms terms;
  std::vector<double> thresholds;  // By scorer, on the scale of the turned scores.
  std::string name;                // If it says more than the figure's own.
};

// Refuses an unknown id, which the request has in `field`.
absl::StatusOr<const FigureKind*> KnownFigure(std::string_view typed, std::string_view field);

// One for each of the request's thresholds, rates or functions that the figure needs, and so
// perhaps none.
absl::StatusOr<std::vector<AskedFigure>> SettingsOf(const FigureKind& kind,
                                                    const v1::EvaluateRequest& request,
                                                    const v1::InputSummary& input);

// Says which option the figure needs.
absl::Status LacksItsSetting(const FigureKind& kind);

// `is_turned` has an entry for each scorer, or for each sample.
absl::StatusOr<AskedFigure> ComparedFigure(const v1::CompareRequest& request,
                                           const std::vector<bool>& is_turned);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_EVALUATION_ASKED_FIGURES_H_
