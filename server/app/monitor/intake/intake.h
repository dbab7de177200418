#ifndef RANKBOUND_SERVER_APP_MONITOR_INTAKE_INTAKE_H_
#define RANKBOUND_SERVER_APP_MONITOR_INTAKE_INTAKE_H_

#include <optional>
#include <vector>

#include "server/app/monitor/intake/repeats.h"
#include "server/app/monitor/window_figures.h"

namespace rankbound::server {

// What became of a batch.
struct IntakeOutcome {
  Repetition repetition;
  int64_t accepted = 0;
  int64_t duplicates = 0;
  int64_t late = 0;
  int64_t conflicts = 0;
  // Among the accepted.
  int64_t corrected = 0;
  int64_t unmatched = 0;
  int64_t missing_scores = 0;
  std::vector<RowKey> conflicting_keys;
  std::optional<PostponedFigures> postponed;
};

// Does ahead of TakeIn what no later change to the monitor can undo: sorts the rows, and looks
// their ids up among the older ones. TakeIn may then postpone the batch's figures, so it must share
// its commit with no other batch.
void PrepareLargeBatch(const MonitorState& state, MonitorStore& store, Work& work, Batch& batch);

// Joins the batch's rows to those known by their ids, and puts each into its window. It uses the
// batch's rows up. After an error, `state` and `change` must be thrown away.
absl::StatusOr<IntakeOutcome> TakeIn(Batch& batch, const Backend& backend, Micros now,
                                     FigureAllowance& allowance, Work& work, MonitorState& state,
                                     MonitorChange& change);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_INTAKE_INTAKE_H_
