#ifndef RANKBOUND_SERVER_APP_MONITOR_INTAKE_REPEATS_H_
#define RANKBOUND_SERVER_APP_MONITOR_INTAKE_REPEATS_H_

#include "server/app/monitor/intake/batch.h"
#include "server/app/monitor/monitor_state.h"

namespace rankbound::server {

// What is known of a batch as a whole. Rows without ids cannot be told from a repeat one by one.
struct Repetition {
  enum class Kind {
    kNone,
    kWhole,            // The same batch again.
    kReusedRequestId,  // Other rows under the request id of an earlier batch.
    kGrown,            // An earlier batch without ids, and more rows after it.
    kSameStart,        // It starts like an earlier batch without ids, and then differs.
  };

  Kind kind = Kind::kNone;
  // The batch's first rows that are not to be counted.
  int64_t rows = 0;
};

// Looks the batch up among earlier ones. If it brings rows, `change` gets the marks to know it by.
absl::StatusOr<Repetition> FindRepetition(const Batch& batch, const MonitorState& state,
                                          MonitorStore& store, Micros now, MonitorChange& change);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_INTAKE_REPEATS_H_
