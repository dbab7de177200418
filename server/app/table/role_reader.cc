#include "server/app/table/role_reader.h"

#include "core/base/status.h"
#include "core/table/spellings.h"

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

RoleReader::RoleReader(TableOptions options, BindRoles bind, const Backend& backend, Work& work)
    : backend_(backend),
      time_format_(options.time_format),
      joins_spellings_(options.joins_spellings),
      reader_(Selecting(std::move(options), std::move(bind)), backend.limits.table, work) {}

TableOptions RoleReader::Selecting(TableOptions options, BindRoles bind) {
  options.select = [this, bind = std::move(bind), where = options.where](
                       const Header& header) -> absl::StatusOr<std::vector<ColumnRequest>> {
    ColumnBinder binder(header);
    RB_RETURN_IF_ERROR(bind(binder));
    RB_RETURN_IF_ERROR(binder.KeepOnly(where));
    spellings_ = binder.spellings();
    warnings_ = binder.Warnings();
    return requests_ = binder.requests();
  };
  return options;
}

absl::Status RoleReader::Feed(const v1::TableInput& input) {
  return VisitBytes(input, backend_, [this](std::string_view bytes) { return Feed(bytes); });
}

absl::StatusOr<RoleTable> RoleReader::Finish() {
  RB_ASSIGN_OR_RETURN(Table table, reader_.Finish());
  return Respelled(std::move(table));
}

RoleTable RoleReader::Respelled(Table table) {
  using enum ColumnBinder::Spelling::Kind;
  table.warnings.insert(table.warnings.begin(), warnings_.begin(), warnings_.end());
  warnings_.clear();
  for (Slot slot = 0; slot < table.columns.size(); ++slot) {
    Column& column = table.columns[slot];
    const auto& [kind, known] = spellings_[slot];
    std::optional<std::string> warning;
    if (kind == kCanonical) {
      if (requests_[slot].as == ReadAs::kText)
        warning = RoundedIdWarning(column.name, column.values);
      RespellValues(known, column.values, column.codes);
    } else if (kind == kShown) {
      JoinSpellings(column.values, column.codes);
      if (joins_spellings_ == true) JoinLooseSpellings(column.values, column.codes);
      if (!joins_spellings_) warning = NearMissWarning(column.name, column.values, "values");
      if (warning) *warning += " To read them as one, use `spellings=join`.";
    }
    if (warning) table.warnings.push_back(*std::move(warning));
  }
  return {std::move(table), time_format_, joins_spellings_};
}

void ExpectColumns(const std::vector<WantedColumn>& wanted, TableOptions& options) {
  for (const WantedColumn& column : wanted) {
    options.late_keys.push_back({column.name, column.may_be_absent});
  }
}

}  // namespace rankbound::server
