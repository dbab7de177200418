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

// The names and the options of `second`, whose options are laid over those of `first`. No bytes.
v1::TableInput ReadLike(const v1::TableInput& first, const v1::TableInput& second);

// The bytes that one message carries, or those of the data set that it names.
absl::Status VisitBytes(const v1::TableInput& input, const Backend& backend, ByteVisitor visit);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_TABLE_TABLE_INPUT_H_
