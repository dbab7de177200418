#ifndef RANKBOUND_SERVER_APP_MONITOR_INTAKE_BATCH_H_
#define RANKBOUND_SERVER_APP_MONITOR_INTAKE_BATCH_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/monitor/monitor_row.h"
#include "core/sample/obstacle.h"
#include "rankbound/v1/monitor.pb.h"
#include "server/app/common/backend.h"
#include "server/app/common/stream.h"
#include "server/app/monitor/monitor_state.h"
#include "server/app/monitor/rules.h"

namespace rankbound::server {

// What the reading of a batch needs to know of its monitor.
struct BatchDialect {
  static BatchDialect Of(const MonitorState& state);

  // As MonitorState::ChallengerPlaces() gives them.
  std::vector<std::string> challengers;
  // For a monitor of release 0.1.0, whose stored ids were not given their CanonicalValue.
  bool verbatim_ids = false;
  std::string champion;  // The challenger that was promoted last, if any.
  WeightCaps caps;
  bool has_subjects = false;

  RowKey KeyOf(std::string_view id) const;
  // False if a promotion has since changed whose a row's scores are.
  bool StillHoldsFor(const MonitorState& state) const;
};

// What PrepareLargeBatch found before the batch had its turn.
struct BatchPreparation {
  // Whether the rows came in order of their scores, if they have since been put in another.
  std::optional<bool> was_sorted_by_score;
  // For each id in joining order, its row in the runs up to this number. Empty if none was read.
  int64_t last_run_read = 0;
  std::vector<MonitorRow> known_rows;
};

// The rows of one append, checked, and not yet known to any monitor.
struct Batch {
  // In the order sent, unless they were prepared. A row's `segment` counts from 1 in `segments`,
  // and its `version` likewise.
  std::vector<MonitorRow> rows;
  std::vector<std::string> segments;
  std::vector<std::string> versions;
  // As the caller spelled them, to name conflicts by.
  std::vector<std::string> ids;
  std::string request_id;
  bool independent_rows = false;
  std::vector<std::string> warnings;
  BatchDialect dialect;  // By which it was read.
  std::optional<BatchPreparation> preparation;
};

std::string WarningOf(const Obstacle& obstacle);

absl::StatusOr<Batch> ReadBatch(RequestStream<v1::AppendRequest>& requests,
                                const BatchDialect& dialect, const Backend& backend, Work& work);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_INTAKE_BATCH_H_
