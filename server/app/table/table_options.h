#ifndef RANKBOUND_SERVER_APP_TABLE_TABLE_OPTIONS_H_
#define RANKBOUND_SERVER_APP_TABLE_TABLE_OPTIONS_H_

#include "absl/status/statusor.h"
#include "core/table/options.h"
#include "rankbound/v1/table.pb.h"

namespace rankbound::server {

absl::StatusOr<TableOptions> FromProto(const v1::TableOptions& options);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_TABLE_TABLE_OPTIONS_H_
