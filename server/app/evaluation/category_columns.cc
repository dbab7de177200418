#include "server/app/evaluation/category_columns.h"

#include <algorithm>
#include <cmath>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_split.h"
#include "core/base/status.h"
#include "core/sample/bands.h"
#include "core/table/labels.h"
#include "core/table/number.h"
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

Categories CategoriesOfBands(const Column& column, const std::vector<double>& edges) {
  Categories bands;
  for (size_t band = 0; band <= edges.size(); ++band) {
    bands.names.push_back(
        NameOfBand(band > 0 ? std::optional(edges[band - 1]) : std::nullopt,
                   band < edges.size() ? std::optional(edges[band]) : std::nullopt));
  }
  bands.names.emplace_back();
  bands.codes.reserve(column.size());
  for (const double value : column.numbers) {
    bands.codes.push_back(std::isnan(value)
                              ? edges.size() + 1
                              : std::ranges::upper_bound(edges, value) - edges.begin());
  }
  return bands;
}

constexpr std::pair<std::string_view, int> kEqualBands[] = {
    {"halves", 2}, {"tertiles", 3}, {"quartiles", 4}, {"quintiles", 5}, {"deciles", 10}};

// A number after a comma is one more edge, if an edge comes before it.
void AddNamesInEntry(const std::string& entry, const Header& header,
                     std::vector<std::string>& names) {
  if (!entry.empty() && header.Has(entry)) return names.push_back(entry);
  bool follows_an_edge = false;
  for (const absl::string_view piece : absl::StrSplit(entry, ',', absl::SkipWhitespace())) {
    const std::string name(Trim({piece.data(), piece.size()}));
    if (follows_an_edge && ParseNumber(name)) {
      names.back() += "," + name;
      continue;
    }
    const size_t colon = name.rfind(':');
    follows_an_edge = colon != std::string::npos && !header.Has(name) &&
                      ParseNumber(Trim(name.substr(colon + 1)));
    names.push_back(name);
  }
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

absl::StatusOr<CategoryColumns::Part> CategoryColumns::PartOf(const std::string& entry,
                                                              const std::string& grouping) {
  constexpr size_t kMostEdges = 100;
  if (grouping == "month" || grouping == "quarter" || grouping == "year")
    return Part{.period = grouping};
  for (const auto& [word, bands] : kEqualBands) {
    if (grouping == word || grouping + "s" == word) return Part{.equal_bands = bands};
  }
  Part part;
  for (const absl::string_view text : absl::StrSplit(grouping, ',')) {
    const std::optional<double> edge = ParseNumber(Trim({text.data(), text.size()}));
    if (!edge || !std::isfinite(*edge)) {
      return InvalidArgument(
          "no column is called {}; to group dates, end the column's name in :month, :quarter or "
          ":year, and to cut numbers into bands, in edges such as :40,60 or in :halves, :tertiles, "
          ":quartiles, :quintiles or :deciles",
          Quoted(entry));
    }
    if (part.edges.size() == kMostEdges || (!part.edges.empty() && *edge <= part.edges.back())) {
      return InvalidArgument(
          "the edges in {} must rise, and there may be {} at most; write a number with a decimal "
          "point and no commas of its own",
          Quoted(entry), kMostEdges);
    }
    part.edges.push_back(*edge + 0.0);
  }
  return part;
}

absl::Status CategoryColumns::Bind(const std::vector<std::string>& entries, ColumnBinder& binder,
                                   ColumnBinder::Cells cells) {
  constexpr size_t kMostColumns = 8;
  std::vector<std::string> names;
  for (const std::string& entry : entries) AddNamesInEntry(entry, binder.header(), names);
  if (names.size() > kMostColumns) {
    return InvalidArgument("segments can combine {} columns at most, not {}", kMostColumns,
                           names.size());
  }
  for (const std::string& name : names) {
    Part part;
    const size_t colon = binder.header().Has(name) ? std::string::npos : name.rfind(':');
    if (colon != std::string::npos) {
      RB_ASSIGN_OR_RETURN(part, PartOf(name, name.substr(colon + 1)));
    }
    if (part.has_bands() && cells == ColumnBinder::Cells::kRequired)
      return InvalidArgument("{} gives bands, which can be segments but not folds", Quoted(name));
    const ReadAs as = part.has_bands()      ? ReadAs::kNumber
                      : part.period.empty() ? ReadAs::kText
                                            : ReadAs::kCategory;
    RB_ASSIGN_OR_RETURN(const std::optional<Slot> slot,
                        binder.BindIfNamed(name.substr(0, colon), as, cells));
    if (!slot) return InvalidArgument("name a column before {}", Quoted(name));
    binder.Spell(*slot, as == ReadAs::kText ? ColumnBinder::Spelling::Kind::kShown
                                            : ColumnBinder::Spelling::Kind::kAsWritten);
    part.slot = *slot;
    parts_.push_back(std::move(part));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<std::string>> CategoryColumns::SettleEdges(const RoleTable& table,
                                                                      bool has_counts,
                                                                      BandEdges& known,
                                                                      Work& work) {
  std::vector<std::string> notes;
  for (Part& part : parts_) {
    if (part.equal_bands == 0) continue;
    const Column& column = table[part.slot];
    if (has_counts) {
      return InvalidArgument("with counts, the bands of {} need their edges written out, as in {}",
                             Quoted(column.name), Quoted(column.name + ":40,60"));
    }
    const auto [edges, is_new] = known.try_emplace(TitleOf(part, table));
    if (is_new) {
      RB_ASSIGN_OR_RETURN(const Work::Lease lease,
                          work.Borrow(sizeof(uint64_t) * table.row_count, "the bands"));
      edges->second = EdgesOfEqualBands(column.numbers, part.equal_bands);
      notes.push_back(fmt::format(
          "The edges of the bands of {} were taken from these rows, with no look at a label. A "
          "band's bounds are about the band with those edges, and take the rows that set an edge "
          "as ordinary draws from it. Edges that are written out beforehand need no such "
          "assumption.",
          Quoted(column.name)));
    }
    part.edges = edges->second;
  }
  return notes;
}

std::vector<Slot> CategoryColumns::slots() const {
  std::vector<Slot> all;
  all.reserve(parts_.size());
  for (const Part& part : parts_) all.push_back(part.slot);
  return all;
}

std::string CategoryColumns::TitleOf(const Part& part, const RoleTable& table) {
  const std::string& name = table[part.slot].name;
  for (const auto& [word, bands] : kEqualBands) {
    if (bands == part.equal_bands) return fmt::format("{} in {}", name, word);
  }
  return name + (part.period.empty() ? "" : " by " + part.period);
}

std::string CategoryColumns::Title(const RoleTable& table) const {
  std::string title;
  for (const Part& part : parts_) title += (title.empty() ? "" : ", ") + TitleOf(part, table);
  return title;
}

absl::StatusOr<Categories> CategoryColumns::Take(RoleTable& table, Work& work) const {
  Categories all;
  for (const Part& part : parts_) {
    Column& column = table[part.slot];
    if (part.has_bands())
      RB_RETURN_IF_ERROR(work.Reserve(sizeof(uint32_t) * table.row_count, "the bands"));
    RB_ASSIGN_OR_RETURN(Categories own, part.has_bands() ? CategoriesOfBands(column, part.edges)
                                        : part.period.empty()
                                            ? CategoriesOfText(column)
                                            : CategoriesOfDates(column, part.period, table));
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
