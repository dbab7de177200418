#include "server/app/table/role_reader.h"

#include "core/base/rounding.h"
#include "core/base/status.h"
#include "core/table/internal/id_columns.h"

namespace rankbound::server {

std::vector<Column> RoleTable::TakeColumns(const std::vector<Slot>& slots,
                                           const std::vector<WantedColumn>& wanted) {
  std::vector<Column> taken;
  for (const Slot slot : slots) {
    taken.push_back(std::move(columns[slot]));
    if (!wanted.empty()) taken.back().name = wanted[taken.size() - 1].name;
  }
  return taken;
}

std::optional<std::string> RoleTable::DroppedRowsNote() const {
  if (dropped_rows == 0) return std::nullopt;
  return fmt::format(
      "Rows dropped for a missing cell: {}. The bounds are about rows that have none missing.",
      WithCommas(dropped_rows));
}

RoleReader::RoleReader(TableOptions options, BindRoles bind, const Backend& backend, Work& work)
    : backend_(backend),
      work_(work),
      reader_(Selecting(std::move(options), std::move(bind)), backend.limits.table, work) {}

TableOptions RoleReader::Selecting(TableOptions options, BindRoles bind) {
  options.select = [this, bind = std::move(bind)](
                       const Header& header) -> absl::StatusOr<std::vector<ColumnRequest>> {
    ColumnBinder binder(header);
    RB_RETURN_IF_ERROR(bind(binder));
    for (Slot slot = 0; slot < binder.requests().size(); ++slot) {
      if (binder.requests()[slot].as == ReadAs::kHash) watched_.push_back(slot);
    }
    return binder.requests();
  };
  return options;
}

absl::Status RoleReader::Feed(const v1::TableInput& input) {
  return VisitBytes(input, backend_, [this](std::string_view bytes) { return Feed(bytes); });
}

absl::StatusOr<RoleTable> RoleReader::Finish() {
  RB_ASSIGN_OR_RETURN(Table table, reader_.Finish());
  for (const Slot slot : watched_) {
    const Column ids = std::move(table.columns[slot]);
    RB_ASSIGN_OR_RETURN(const auto warning, RepeatedIdWarning(ids, table.lines, work_));
    if (warning) table.warnings.push_back(*warning);
  }
  return RoleTable{std::move(table)};
}

void ExpectColumns(const std::vector<WantedColumn>& wanted, TableOptions& options) {
  for (const WantedColumn& column : wanted) {
    options.late_keys.push_back({column.name, column.may_be_absent});
  }
}

}  // namespace rankbound::server
