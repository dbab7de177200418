#include "core/table/columns/plan.h"

#include <cmath>

#include "absl/container/flat_hash_set.h"
#include "core/base/status.h"
#include "core/table/labels.h"
#include "core/table/spellings.h"
#include "core/table/text.h"
#include "core/table/times.h"

namespace rankbound {
namespace {

// The mark on which all numeric columns that show one agree.
std::optional<DecimalMark> MarkOfTable(std::span<const ColumnProfile> profiles) {
  std::optional<DecimalMark> agreed;
  for (const ColumnProfile& profile : profiles) {
    const std::optional<DecimalMark> mark = profile.Mark();
    if (!mark || !profile.IsNumeric()) continue;
    if (agreed && agreed != mark) return std::nullopt;
    agreed = mark;
  }
  return agreed;
}

absl::StatusOr<std::vector<ColumnRequest>> Requests(const Header& header,
                                                    const TableOptions& options) {
  if (options.select) return options.select(header);
  std::vector<ColumnRequest> requests;
  for (size_t index = 0; index < header.size(); ++index) requests.push_back({index});
  return requests;
}

}  // namespace

ReadAs InferType(const ColumnProfile& profile, std::string_view name,
                 std::vector<std::string>& warnings) {
  if (profile.IsNumeric()) return ReadAs::kNumber;
  if (profile.words == 0) return ReadAs::kInferred;
  if (profile.AreDates()) return ReadAs::kDate;
  if (profile.undecided_dates > 0 && profile.dates + profile.undecided_dates == profile.words) {
    warnings.push_back(
        fmt::format("Column {} is read as categories, because dates such as {} may start with the "
                    "day or with the month. To read them as numbers, give `time_format=day-first` "
                    "or `time_format=month-first`.",
                    Quoted(name), Quoted(profile.first_word)));
  } else if (2 * profile.words_with_unit > profile.words) {
    warnings.push_back(
        fmt::format("Column {} is read as categories, because its numbers carry a unit, as in {}. "
                    "Remove the unit to read them as numbers, or confirm with `category_columns`.",
                    Quoted(name), Quoted(profile.first_word)));
  } else if (4 * profile.numbers >= profile.words ||
             (profile.numbers > 0 && !profile.has_varied_words)) {
    warnings.push_back(fmt::format(
        "Column {} is read as categories, because it mixes numbers with words such as {}. Name the "
        "words with `missing_values` to read it as numbers, or confirm with `category_columns`.",
        Quoted(name), Quoted(profile.first_word)));
  }
  return ReadAs::kCategory;
}

absl::StatusOr<TablePlan> MakePlan(const TableSample& sample, const TableOptions& options,
                                   std::vector<std::string>& warnings) {
  RB_ASSIGN_OR_RETURN(const std::vector<ColumnRequest> requests, Requests(sample.header, options));
  absl::flat_hash_set<size_t> categories;
  for (const std::string& name : options.category_columns) {
    RB_ASSIGN_OR_RETURN(const size_t index, sample.header.Find(name));
    categories.insert(index);
  }

  TablePlan plan{.missing = MissingValues(options.missing_values),
                 .drop_missing = options.drop_missing,
                 .doubts_point = sample.doubts_point,
                 .time_format = options.time_format,
                 .keeps_singles = options.keeps_singles};
  for (const auto& [from, to] : options.label_map) plan.label_map[CanonicalLabel(from)] = to;
  for (const std::string& name : options.classes) plan.classes.insert(CanonicalLabel(name));
  const std::optional<DecimalMark> table_mark = MarkOfTable(sample.profiles);
  const ColumnProfile absent{.numbers = 1};
  const ColumnProfile unjudged;
  for (const ColumnRequest& request : requests) {
    const bool is_present = request.index < sample.fields.size();
    const size_t absent_field = sample.has_every_number ? request.index : sample.profiles.size();
    ColumnPlan column{.field = is_present ? sample.fields[request.index] : absent_field,
                      .name = sample.header.name(request.index),
                      .as = request.as,
                      .is_inferred = request.as == ReadAs::kInferred,
                      .required = request.required,
                      .index = request.index,
                      .allows_words = request.as == ReadAs::kNumberOrMissing,
                      .may_be_absent = request.may_be_absent && request.only.empty(),
                      .as_printed = request.as_printed,
                      .takes_grades = request.takes_grades};
    const size_t first_constant = sample.header.size() - sample.constants.size();
    if (is_present && request.index >= first_constant)
      column.constant = sample.constants[request.index - first_constant];
    if (!column.may_be_absent) {
      for (const size_t twin : sample.header.TwinsOf(request.index))
        plan.twins.emplace_back(plan.columns.size(), sample.fields[twin]);
    }
    if (column.allows_words) column.as = ReadAs::kNumber;
    if (!request.only.empty()) plan.filters.push_back({plan.columns.size()});
    for (const std::string& value : request.only)
      plan.filters.back().keys.push_back(LooseKey(value));
    const ColumnProfile& profile = column.constant ? unjudged
                                   : is_present    ? sample.profiles[column.field]
                                                   : absent;
    if (column.is_inferred) {
      column.is_declared_category =
          profile.is_declared_category || categories.contains(request.index);
      column.as = column.is_declared_category
                      ? ReadAs::kCategory
                      : InferType(profile.Under(options.time_format), column.name, warnings);
    }
    std::optional<DecimalMark> mark = options.decimal ? options.decimal : profile.Mark();
    if (!mark) mark = table_mark;
    column.mark = mark.value_or(DecimalMark::kPoint);
    column.mark_is_certain = mark.has_value();
    plan.columns.push_back(std::move(column));
  }
  return plan;
}

absl::StatusOr<TablePlan> PlanOfLaterPart(const TablePlan& first, const Header& first_header,
                                          const TableSample& sample, const TableOptions& options) {
  // A file that was cut into pieces has its header in the first one only.
  const bool goes_by_position = sample.header.kind() == Header::Kind::kPositional;
  if (goes_by_position && sample.header.size() != first_header.size()) {
    return InvalidArgument("it has no header and {} columns, but the first part has {}",
                           sample.header.size(), first_header.size());
  }
  std::vector<ColumnRequest> requests;
  TablePlan plan = first;
  const auto is_absent = [&](const ColumnPlan& column) {
    return column.may_be_absent && !goes_by_position && !sample.header.Has(column.name);
  };
  for (const ColumnPlan& column : plan.columns) {
    RB_ASSIGN_OR_RETURN(const size_t index, is_absent(column)  ? size_t{0}
                                            : goes_by_position ? column.index
                                                               : sample.header.Find(column.name));
    requests.push_back(
        {.index = index, .as = ReadAs::kText, .may_be_absent = column.may_be_absent});
  }
  const TableOptions same{.select = [&](const Header&) { return requests; },
                          .decimal = options.decimal};
  std::vector<std::string> no_warnings;
  RB_ASSIGN_OR_RETURN(const TablePlan own, MakePlan(sample, same, no_warnings));
  plan.doubts_point = own.doubts_point;
  plan.twins = own.twins;
  for (size_t place = 0; place < plan.columns.size(); ++place) {
    plan.columns[place].field = own.columns[place].field;
    plan.columns[place].constant =
        is_absent(plan.columns[place]) ? "" : own.columns[place].constant;
    plan.columns[place].mark = own.columns[place].mark;
    plan.columns[place].mark_is_certain = own.columns[place].mark_is_certain;
  }
  return plan;
}

std::optional<std::string> TablePlan::TextOf(std::string_view cell, ReadAs as) const {
  std::string text = ToUtf8(cell);
  if (as == ReadAs::kLabel && !label_map.empty()) {
    if (const auto found = label_map.find(CanonicalLabel(text)); found != label_map.end())
      text = found->second;
  }
  if (missing.Includes(text, as)) {
    const bool is_a_class = as == ReadAs::kLabel && !missing.Includes(text, ReadAs::kText) &&
                            classes.contains(CanonicalLabel(text));
    if (!is_a_class) return std::nullopt;
  }
  return as == ReadAs::kText ? text : Composed(Trim(text));
}

absl::StatusOr<double> ReadNumberCell(std::string_view cell, const ColumnPlan& column,
                                      const TablePlan& plan) {
  const std::string text = ToUtf8(cell);
  if (plan.missing.Includes(text, ReadAs::kNumber)) return NAN;
  if (column.as == ReadAs::kDate) {
    absl::StatusOr<double> days = DaysOfDate(text, plan.time_format);
    if (days.ok()) return days;
    return InvalidArgument("in the column of dates {}, {}{}", Quoted(column.name),
                           std::string(days.status().message()),
                           column.is_inferred ? ", or name it in `missing_values`" : "");
  }
  const bool has_point = column.mark == DecimalMark::kPoint;
  const std::optional<double> number = ParseNumber(text, column.mark);
  if (number && column.mark_is_certain) return plan.missing.Includes(*number) ? NAN : *number;

  const std::optional<double> other =
      ParseNumber(text, has_point ? DecimalMark::kComma : DecimalMark::kPoint);
  if (number && other && number != other &&
      (plan.doubts_point || text.find(',') != std::string::npos)) {
    return InvalidArgument(
        "{} in column {} may mean {} or {}; say which with `decimal=point` or `decimal=comma`",
        Quoted(text), Quoted(column.name), *number, *other);
  }
  if (number) return plan.missing.Includes(*number) ? NAN : *number;
  if (other) {
    return InvalidArgument(
        "{} in column {} is not a number with a decimal {}; correct it, or use `decimal={}`",
        Quoted(text), Quoted(column.name), has_point ? "point" : "comma",
        has_point ? "comma" : "point");
  }
  return InvalidArgument(
      "{} in column {} is not a number; correct it, or declare it missing with `missing_values`{}",
      Quoted(text), Quoted(column.name),
      column.is_inferred    ? ", or read the column as categories with `category_columns`"
      : column.takes_grades ? ", or, if the scores are grades, list them with `grades`"
                            : "");
}

absl::Status MissingCell(std::string_view cell, const ColumnPlan& column) {
  const std::string found = Trim(cell).empty() ? "" : fmt::format(" (it holds {})", Quoted(cell));
  return InvalidArgument(
      "column {} has no value{}; fill it in, or use `drop_missing=true` to leave such rows out{}",
      Quoted(column.name), found,
      column.as == ReadAs::kLabel && !found.empty()
          ? "; if it is a class, give it another name with `label_map`"
          : "");
}

absl::Status CheckTwinCells(const ColumnPlan& column, std::string_view cell,
                            std::string_view twin) {
  if (cell == twin || CanonicalValue(ToUtf8(cell)) == CanonicalValue(ToUtf8(twin)))
    return absl::OkStatus();
  return InvalidArgument(
      "2 columns are named {}, and one holds {} where the other holds {}; give each a name of its "
      "own",
      Quoted(column.name), Quoted(cell), Quoted(twin));
}

}  // namespace rankbound
