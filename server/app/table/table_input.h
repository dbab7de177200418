#ifndef RANKBOUND_SERVER_APP_TABLE_TABLE_INPUT_H_
#define RANKBOUND_SERVER_APP_TABLE_TABLE_INPUT_H_

#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/table/options.h"
#include "core/table/reader.h"
#include "rankbound/v1/table.pb.h"
#include "server/app/common/backend.h"
#include "server/app/common/stream.h"

namespace rankbound::server {

using ByteVisitor = absl::FunctionRef<absl::Status(std::string_view)>;

// The options of `input`, laid over those of the data set that it names, if any.
absl::StatusOr<TableOptions> OptionsOf(const v1::TableInput& input, const Backend& backend);

// The bytes that one message carries, or those of the data set that it names.
absl::Status VisitBytes(const v1::TableInput& input, const Backend& backend, ByteVisitor visit);

// The table of one message, or the data set that it names.
absl::StatusOr<Table> ReadTable(const v1::TableInput& input, ColumnSelector select,
                                const Backend& backend, Work& work);

// The table that the `table` fields of a stream carry.
template <typename Request>
absl::StatusOr<Table> ReadTable(RequestStream<Request>& requests, ColumnSelector select,
                                const Backend& backend, Work& work) {
  RB_ASSIGN_OR_RETURN(TableOptions options, OptionsOf(requests.first().table(), backend));
  options.select = std::move(select);
  TableReader reader(std::move(options), backend.limits.table, work);
  RB_RETURN_IF_ERROR(requests.ForEach([&](const Request& request) {
    return VisitBytes(request.table(), backend,
                      [&](std::string_view bytes) { return reader.Feed(bytes); });
  }));
  return reader.Finish();
}

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_TABLE_TABLE_INPUT_H_
