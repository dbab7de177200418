#ifndef RANKBOUND_SERVER_APP_EVALUATION_SCORERS_H_
#define RANKBOUND_SERVER_APP_EVALUATION_SCORERS_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/interval/scorer_estimate.h"
#include "server/app/evaluation/asked_figures.h"
#include "server/app/evaluation/figure_message.h"
#include "server/app/evaluation/scored_rows.h"

namespace rankbound::server {

// The figures of some scorers, of the kind that their rows call for: of all rows together, or the
// mean over folds or over groups. The rows and the work must outlive it, and it must outlive its
// figures.
class Scorers {
 public:
  struct Fold {
    std::string name;
    ClassCounts counts;
    Figure auc;
  };

  // `which` are places in rows.scores, and the methods take places in `which`. FAILED_PRECONDITION
  // if no group has both classes, or if event times put no two rows in order.
  static absl::StatusOr<std::unique_ptr<Scorers>> Of(const ScoredRows& rows,
                                                     const std::vector<int>& which,
                                                     const Limits& limits, Work& work);
  virtual ~Scorers() = default;

  // FAILED_PRECONDITION if these rows leave the figure undefined.
  virtual absl::StatusOr<Figure> Measure(int scorer, const AskedFigure& asked) const = 0;
  // A's figure less B's. Its guaranteed interval is narrowest when it is two-sided and at `delta`.
  virtual absl::StatusOr<Figure> Difference(int a, int b, const AskedFigure& asked,
                                            Delta delta) const = 0;
  // Of rows with event times and no horizon, it is the concordance.
  Figure Auc(int scorer) const { return Measure(scorer, {}).value(); }

  // Null unless the rows are pooled.
  virtual Scorer* pooled(int /*scorer*/) const { return nullptr; }
  // Empty unless they have folds.
  virtual std::vector<Fold> Folds(int /*scorer*/) const { return {}; }
  // Adds what there is to say of the rows and of these scorers, and of what was read.
  virtual void Remark(ScoredRows& rows) const = 0;
};

// The part of Scorers::Of for rows with folds.
absl::StatusOr<std::unique_ptr<Scorers>> ScorersByFold(const ScoredRows& rows,
                                                       const std::vector<int>& which,
                                                       const Limits& limits, Work& work);

// The part for rows with event times. `at_horizon` is null unless they have a horizon.
absl::StatusOr<std::unique_ptr<Scorers>> ScorersInTime(const ScoredRows& rows,
                                                       const std::vector<int>& which,
                                                       std::unique_ptr<Scorers> at_horizon,
                                                       Work& work);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_EVALUATION_SCORERS_H_
