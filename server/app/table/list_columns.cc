#include "server/app/table/list_columns.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "core/base/status.h"
#include "server/app/evaluation/category_columns.h"
#include "server/app/table/design_watch.h"
#include "server/app/table/role_reader.h"
#include "server/app/table/table_input.h"

namespace rankbound::server {
namespace {

std::string NameOfUsualColumn(const Header& header, Role role) {
  const std::optional<size_t> index = header.Guess(role);
  return index ? header.name(*index) : "";
}

}  // namespace

absl::StatusOr<v1::ListColumnsResponse> ListColumns(RequestStream<v1::ListColumnsRequest>& requests,
                                                    const Backend& backend, Work& work) {
  constexpr size_t kMostValues = 1000;
  const v1::ListColumnsRequest& first = requests.first();
  v1::ListColumnsResponse response;
  std::optional<Slot> slot;
  CategoryColumns grouped;
  const auto bind = [&](ColumnBinder& binder) -> absl::Status {
    const Header& header = binder.header();
    response.mutable_columns()->Add(header.names().begin(), header.names().end());
    for (const std::string& name : InspectedColumns(header)) response.add_inspected_columns(name);
    response.set_label(NameOfUsualColumn(header, Role::kLabel));
    response.set_score(NameOfUsualColumn(header, Role::kScore));
    const std::string& name =
        first.values_column().empty() ? response.label() : first.values_column();
    if (!header.Has(name) &&
        (name.ends_with(":month") || name.ends_with(":quarter") || name.ends_with(":year"))) {
      return grouped.Bind({name}, binder, ColumnBinder::Cells::kMayBeMissing);
    }
    RB_ASSIGN_OR_RETURN(
        slot, binder.BindIfNamed(name, ReadAs::kCategory, ColumnBinder::Cells::kMayBeMissing));
    if (slot) binder.Spell(*slot, ColumnBinder::Spelling::Kind::kShown);
    return absl::OkStatus();
  };
  RB_ASSIGN_OR_RETURN(TableOptions options, OptionsOf(first.table(), backend));
  RoleReader reader(std::move(options), bind, backend, work);
  RB_RETURN_IF_ERROR(requests.ForEach(
      [&](const v1::ListColumnsRequest& request) { return reader.Feed(request.table()); }));
  RB_ASSIGN_OR_RETURN(RoleTable table, reader.Finish());

  response.set_row_count(static_cast<int64_t>(table.row_count));
  RB_ASSIGN_OR_RETURN(Categories periods, grouped.Take(table, work));
  std::erase(periods.names, "");
  const std::vector<std::string>& values = slot ? table[*slot].values : periods.names;
  response.set_value_count(std::ssize(values));
  for (size_t index = 0; index < std::min(values.size(), kMostValues); ++index)
    response.add_values(values[index]);
  return response;
}

}  // namespace rankbound::server
