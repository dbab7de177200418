#ifndef RANKBOUND_CORE_TABLE_COLUMNS_PLAN_H_
#define RANKBOUND_CORE_TABLE_COLUMNS_PLAN_H_

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "core/table/columns/missing.h"
#include "core/table/columns/profile.h"
#include "core/table/options.h"

namespace rankbound {

// How to read one column that was asked for.
struct ColumnPlan {
  size_t field = 0;  // Its place among a row's cells.
  std::string name;
  // kInferred remains only if the sample held no value. Such a column is kept as categories, and
  // settled when the table ends.
  ReadAs as = ReadAs::kNumber;
  bool is_inferred = false;
  bool required = false;
  DecimalMark mark = DecimalMark::kPoint;
  bool mark_is_certain = false;
  bool is_declared_category = false;
  size_t index = 0;           // In the header.
  bool allows_words = false;  // Among numbers, as missing cells.
  bool may_be_absent = false;
  // The cell of every row, if this part lacks the column or has it in its path. `field` is then
  // that of some other column.
  std::optional<std::string> constant = {};
  bool as_printed = false;
  bool takes_grades = false;
};

// Rows are passed over unless the LooseKey of their cell in this column is one of these.
struct RowFilter {
  size_t column = 0;  // In the plan.
  std::vector<uint64_t> keys;
};

struct TablePlan {
  // A cell of a column of text as UTF-8, and for a label as `label_map` spells it. Nothing if it is
  // missing.
  std::optional<std::string> TextOf(std::string_view cell, ReadAs as) const;

  std::vector<ColumnPlan> columns;
  MissingValues missing;
  bool drop_missing = false;
  // Semicolons come from locales in which 1.234 is above a thousand.
  bool doubts_point = false;
  std::map<std::string, std::string> label_map;  // By CanonicalLabel.
  std::string time_format;
  bool keeps_singles = false;
  std::vector<RowFilter> filters = {};
  // A column of the plan, and another field of the same name, whose cells must be the same.
  std::vector<std::pair<size_t, size_t>> twins = {};
  std::set<std::string> classes = {};  // By CanonicalLabel.
};

// What a format learnt from the start of the file.
struct TableSample {
  Header header;
  // The field of each column of the header. A column past the header's end has the field
  // profiles.size().
  std::vector<size_t> fields;
  std::vector<ColumnProfile> profiles;  // By field.
  bool doubts_point = false;
  bool columns_come_from_rows = false;
  // A column past the header's end has its own index for a field instead.
  bool has_every_number = false;
  // The cell of each of the header's last columns, which come from the part's path.
  std::vector<std::string> constants = {};
};

// Asks the options which columns to keep, and settles their types and decimal marks.
absl::StatusOr<TablePlan> MakePlan(const TableSample& sample, const TableOptions& options,
                                   std::vector<std::string>& warnings);

// The plan for a later part of the same table. Its columns and their types are those of `first`.
absl::StatusOr<TablePlan> PlanOfLaterPart(const TablePlan& first, const Header& first_header,
                                          const TableSample& sample, const TableOptions& options);

// kNumber, kDate or kCategory; kInferred if there was no value to judge by. Warns if numbers end up
// among categories.
ReadAs InferType(const ColumnProfile& profile, std::string_view name,
                 std::vector<std::string>& warnings);

// The value of a cell in a column of numbers or of dates; NaN if it is missing. A refusal names the
// column, the value and the option that would settle it.
absl::StatusOr<double> ReadNumberCell(std::string_view cell, const ColumnPlan& column,
                                      const TablePlan& plan);

// The refusal of a missing cell in a required column.
absl::Status MissingCell(std::string_view cell, const ColumnPlan& column);

// Two columns of one name are one column as long as they agree.
absl::Status CheckTwinCells(const ColumnPlan& column, std::string_view cell, std::string_view twin);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_COLUMNS_PLAN_H_
