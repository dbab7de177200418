#include "server/app/evaluation/category_columns.h"

#include <algorithm>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_split.h"
#include "core/base/status.h"
#include "core/table/labels.h"
#include "core/table/text.h"
#include "core/table/times.h"

namespace rankbound::server {
namespace {

std::string PlaceOfValue(const Column& column, uint32_t code, const LineMap& lines) {
  const auto first = std::find(column.codes.begin(), column.codes.end(), code);
  return fmt::format("{}, column {}", lines.Place(first - column.codes.begin()),
                     Quoted(column.name));
}

// A dropped row may have left its value behind.
std::vector<bool> ValuesInUse(const Column& column) {
  std::vector<bool> in_use(column.values.size());
  for (const uint32_t code : column.codes) {
    if (code != Column::kMissing) in_use[code] = true;
  }
  return in_use;
}

Categories CategoriesOfText(Column& column) {
  Categories categories{std::move(column.codes), std::move(column.values)};
  const auto unnamed = static_cast<uint32_t>(categories.names.size());
  categories.names.emplace_back();
  for (uint32_t& code : categories.codes) code = code == Column::kMissing ? unnamed : code;
  return categories;
}

std::string NameOfPeriod(absl::CivilMonth month, std::string_view period) {
  if (period == "year") return std::to_string(month.year());
  if (period == "quarter") return fmt::format("{}-Q{}", month.year(), (month.month() + 2) / 3);
  return fmt::format("{}-{:02}", month.year(), month.month());
}

absl::StatusOr<Categories> CategoriesOfDates(Column& column, std::string_view period,
                                             const RoleTable& table) {
  const std::string format = TimeFormatOf(column.values, table.time_format);
  Categories periods{.names = {""}};
  absl::flat_hash_map<std::string, uint32_t> places;
  const std::vector<bool> in_use = ValuesInUse(column);
  std::vector<uint32_t> by_value(in_use.size());
  for (uint32_t code = 0; code < by_value.size(); ++code) {
    if (!in_use[code]) continue;
    const absl::StatusOr<absl::CivilMonth> month = MonthOfDate(column.values[code], format);
    if (!month.ok()) {
      return InvalidArgument("{}: {}", PlaceOfValue(column, code, table.lines),
                             std::string(month.status().message()));
    }
    const auto [place, is_new] =
        places.try_emplace(NameOfPeriod(*month, period), periods.names.size());
    if (is_new) periods.names.push_back(place->first);
    by_value[code] = place->second;
  }
  periods.codes = std::move(column.codes);
  for (uint32_t& code : periods.codes) code = code == Column::kMissing ? 0 : by_value[code];
  return periods;
}

}  // namespace

absl::StatusOr<Categories> Combined(Categories first, const Categories& second, Work& work) {
  const auto shown = [](const std::string& name) { return name.empty() ? "(empty)" : name; };
  absl::flat_hash_map<std::pair<uint32_t, uint32_t>, uint32_t> places;
  std::vector<std::string> names;
  for (size_t row = 0; row < first.codes.size(); ++row) {
    const std::pair both(first.codes[row], second.codes[row]);
    const auto [place, is_new] = places.try_emplace(both, names.size());
    if (is_new) {
      names.push_back(shown(first.names[both.first]) + " / " + shown(second.names[both.second]));
      RB_RETURN_IF_ERROR(work.Reserve(
          names.back().size() + 2 * (sizeof(std::string) + sizeof(*place)), "the segments' names"));
    }
    first.codes[row] = place->second;
  }
  first.names = std::move(names);
  return first;
}

absl::Status CategoryColumns::Bind(const std::vector<std::string>& entries, ColumnBinder& binder,
                                   ColumnBinder::Cells cells) {
  constexpr size_t kMostColumns = 8;
  std::vector<std::string> names;
  for (const std::string& entry : entries) {
    if (!entry.empty() && binder.header().Has(entry)) {
      names.push_back(entry);
      continue;
    }
    for (const absl::string_view name : absl::StrSplit(entry, ',', absl::SkipWhitespace())) {
      names.emplace_back(Trim({name.data(), name.size()}));
    }
  }
  if (names.size() > kMostColumns) {
    return InvalidArgument("segments can combine {} columns at most, not {}", kMostColumns,
                           names.size());
  }
  for (std::string& name : names) {
    std::string period;
    if (const size_t colon = name.rfind(':');
        colon != std::string::npos && !binder.header().Has(name)) {
      period = name.substr(colon + 1);
      if (period != "month" && period != "quarter" && period != "year") {
        return InvalidArgument(
            "no column is called {}; to group dates, end the column's name in :month, :quarter or "
            ":year",
            Quoted(name));
      }
      name.resize(colon);
    }
    RB_ASSIGN_OR_RETURN(
        const std::optional<Slot> slot,
        binder.BindIfNamed(name, period.empty() ? ReadAs::kText : ReadAs::kCategory, cells));
    if (!slot) return InvalidArgument("name a column of dates before :{}", period);
    binder.Spell(*slot, period.empty() ? ColumnBinder::Spelling::Kind::kShown
                                       : ColumnBinder::Spelling::Kind::kAsWritten);
    parts_.push_back({*slot, period});
  }
  return absl::OkStatus();
}

std::vector<Slot> CategoryColumns::slots() const {
  std::vector<Slot> all;
  all.reserve(parts_.size());
  for (const Part& part : parts_) all.push_back(part.slot);
  return all;
}

std::string CategoryColumns::Title(const RoleTable& table) const {
  std::string title;
  for (const auto& [slot, period] : parts_) {
    title +=
        (title.empty() ? "" : ", ") + table[slot].name + (period.empty() ? "" : " by " + period);
  }
  return title;
}

absl::StatusOr<Categories> CategoryColumns::Take(RoleTable& table, Work& work) const {
  Categories all;
  for (const auto& [slot, period] : parts_) {
    RB_ASSIGN_OR_RETURN(Categories own, period.empty()
                                            ? CategoriesOfText(table[slot])
                                            : CategoriesOfDates(table[slot], period, table));
    RB_ASSIGN_OR_RETURN(all, all.empty() ? std::move(own) : Combined(std::move(all), own, work));
  }
  return all;
}

absl::StatusOr<std::vector<uint32_t>> PlacesOfValues(const Column& column,
                                                     const std::vector<std::string>& names,
                                                     const LineMap& lines,
                                                     std::string_view advice) {
  const std::vector<bool> in_use = ValuesInUse(column);
  std::vector<uint32_t> places(in_use.size());
  for (uint32_t code = 0; code < places.size(); ++code) {
    if (!in_use[code]) continue;
    const std::optional<size_t> place = PlaceOfLabel(column.values[code], names);
    if (!place) {
      return InvalidArgument("{}: {} is not {}", PlaceOfValue(column, code, lines),
                             Quoted(column.values[code]), advice);
    }
    places[code] = *place;
  }
  return places;
}

}  // namespace rankbound::server
