#ifndef RANKBOUND_CORE_MONITOR_WINDOW_FIGURES_H_
#define RANKBOUND_CORE_MONITOR_WINDOW_FIGURES_H_

#include <optional>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/guarantee.h"
#include "core/base/work.h"
#include "core/monitor/fall_detector.h"
#include "core/monitor/label_fairness.h"
#include "core/monitor/limits.h"
#include "core/monitor/score_shift.h"

namespace rankbound {

// What the rows of one window show, or those of one of its segments or versions.
struct WindowFigures {
  struct Estimate {
    double auc = 0;
    Bound bound;
    WindowBets bets;
  };

  std::optional<Estimate> estimate;  // Needs both classes.
  // These two need unlabelled rows.
  std::optional<UnfinishedWindow> unfinished;
  std::optional<LabelTilts> tilts;
  std::vector<LimitSums> limits;
  // These three are of the oldest version that has a tenth of the rows.
  ScoreProfile profile;
  std::vector<double> positive_sketch;
  std::vector<double> negative_sketch;
};

// `rows` are in order of version, and then of score. They are compared only within a version.
absl::StatusOr<WindowFigures> FiguresOfWindow(std::span<const CountedRow> rows,
                                              const StreamTerms& terms,
                                              std::span<const FigureLimit> limits, Delta delta,
                                              Work& work);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_MONITOR_WINDOW_FIGURES_H_
