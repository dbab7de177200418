#ifndef RANKBOUND_SERVER_APP_TABLE_ROLE_READER_H_
#define RANKBOUND_SERVER_APP_TABLE_ROLE_READER_H_

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/table/reader.h"
#include "server/app/table/column_binder.h"
#include "server/app/table/table_input.h"

namespace rankbound::server {

// A table whose columns are found by the slots that ColumnBinder gave out.
struct RoleTable : Table {
  Column& operator[](Slot slot) { return columns[slot]; }
  const Column& operator[](Slot slot) const { return columns[slot]; }

  // Moves those columns out, under the names in `wanted` if there are any.
  std::vector<Column> TakeColumns(const std::vector<Slot>& slots,
                                  const std::vector<WantedColumn>& wanted);

  // As the options give them.
  std::string time_format;
  std::optional<bool> joins_spellings;
};

// Called once, when the header is known.
using BindRoles = std::function<absl::Status(ColumnBinder&)>;

// The one way in which a use case reads a table. It has TableReader's contract, keeps the
// rows that the options ask for, and joins the spellings of each value.
class RoleReader {
 public:
  RoleReader(TableOptions options, BindRoles bind, const Backend& backend, Work& work);

  absl::Status Feed(std::string_view bytes) { return reader_.Feed(bytes); }
  // The bytes that one message carries, or those of the data set that it names.
  absl::Status Feed(const v1::TableInput& input);
  RoleTable TakeRows() { return Respelled(reader_.TakeRows()); }
  absl::StatusOr<RoleTable> Finish();

 private:
  TableOptions Selecting(TableOptions options, BindRoles bind);
  RoleTable Respelled(Table table);

  const Backend& backend_;
  std::vector<ColumnBinder::Spelling> spellings_;
  std::vector<ColumnRequest> requests_;
  std::vector<std::string> warnings_;
  const std::string time_format_;
  const std::optional<bool> joins_spellings_;
  TableReader reader_;
};

// Lets `options` find these columns in JSON whose first rows lack them.
void ExpectColumns(const std::vector<WantedColumn>& wanted, TableOptions& options);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_TABLE_ROLE_READER_H_
