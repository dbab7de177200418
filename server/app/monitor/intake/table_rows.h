#ifndef RANKBOUND_SERVER_APP_MONITOR_INTAKE_TABLE_ROWS_H_
#define RANKBOUND_SERVER_APP_MONITOR_INTAKE_TABLE_ROWS_H_

#include "server/app/monitor/intake/batch_builder.h"

namespace rankbound::server {

// Adds the rows of the table that the requests carry.
absl::Status AddTableRows(RequestStream<v1::AppendRequest>& requests, const Backend& backend,
                          Work& work, BatchBuilder& builder);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_MONITOR_INTAKE_TABLE_ROWS_H_
