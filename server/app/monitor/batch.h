#ifndef RANKBOUND_SERVER_APP_MONITOR_BATCH_H_
#define RANKBOUND_SERVER_APP_MONITOR_BATCH_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/sequential/ledger_row.h"
#include "rankbound/v1/monitor.pb.h"
#include "server/app/common/backend.h"
#include "server/app/common/stream.h"

namespace rankbound::server {

// The rows of one append, checked, and not yet known to any monitor.
struct Batch {
  // A row's `segment` counts from 1 in `segments`.
  std::vector<LedgerRow> rows;
  std::vector<std::string> segments;
  // As the caller spelled them, to name conflicts by.
  std::vector<std::string> ids;
  // A batch that shares a mark with an earlier one is a repeat of it.
  std::vector<std::string> marks;
  std::vector<std::string> warnings;
};

absl::StatusOr<Batch> ReadBatch(RequestStream<v1::AppendRequest>& requests, const Backend& backend,
                                Work& work);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_BATCH_H_
