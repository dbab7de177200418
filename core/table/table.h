#ifndef RANKBOUND_CORE_TABLE_TABLE_H_
#define RANKBOUND_CORE_TABLE_TABLE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/table/header.h"
#include "core/table/sparse_rows.h"

namespace rankbound {

enum class ColumnType { kNumber, kText };

inline constexpr size_t kMostGrades = 1000;

// The vectors may be moved out.
struct Column {
  static constexpr uint32_t kMissing = UINT32_MAX;

  size_t size() const {
    return type == ColumnType::kNumber ? numbers.size() + singles.size() : codes.size();
  }
  // Of a number column, however it is kept.
  double number(size_t row) const { return singles.empty() ? numbers[row] : singles[row]; }
  // Of a text column. Empty where the cell is missing.
  std::string_view text(size_t row) const {
    return codes[row] == kMissing ? std::string_view() : values[codes[row]];
  }

  std::string name;
  ColumnType type = ColumnType::kNumber;
  std::vector<double> numbers;      // kNumber: one a row, NaN where missing.
  std::vector<uint32_t> codes;      // kText: one a row, an index into `values` or kMissing.
  std::vector<std::string> values;  // kText: distinct, valid UTF-8, in order of first appearance.
  bool type_is_guessed = false;     // From the first rows, and not asked for.
  bool is_date = false;             // The numbers are days since 1970.
  // Under TableOptions::keeps_singles, in place of `numbers` if floats hold every cell exactly.
  std::vector<float> singles;
  std::string time_format = {};  // If the type is guessed: the format under which it was.
  // Under ColumnRequest::takes_grades: what the numbers 1, 2 and so on stand for, if anything.
  std::vector<std::string> grades = {};
};

// The line of the file, from 1, on which each row starts. Consecutive lines take no space.
class LineMap {
 public:
  // In a table of several parts, the lines are counted on from part to part.
  int64_t Line(size_t row) const;
  // For a message: line 7, or line 7 of "part-2.csv".
  std::string Place(size_t row) const;
  void StartPart(const std::string& name, int64_t lines_before) {
    parts_.emplace_back(lines_before, name);
  }

  // `row` is on `line`, and later rows follow it until the next call. Rows must increase.
  void Set(size_t row, int64_t line) {
    if (runs_.empty() || runs_.back().Line(row) != line) runs_.push_back({row, line});
  }
  // Adds the lines of a later part of the file, which counts its own rows and lines from 0.
  void Append(const LineMap& part, size_t first_row, int64_t first_line);
  size_t bytes() const { return runs_.size() * sizeof(Run); }

 private:
  struct Run {
    int64_t Line(size_t later_row) const { return line + static_cast<int64_t>(later_row - row); }
    size_t row;
    int64_t line;
  };
  std::vector<Run> runs_;
  std::vector<std::pair<int64_t, std::string>> parts_;
};

// The order in which each of the first rows of JSON gives its keys.
struct KeyOrders {
  std::vector<std::string> names;
  std::vector<std::vector<uint32_t>> by_row;  // Indices into `names`.
};

struct Table {
  // For lookup by name or role among the columns that were kept.
  Header header() const;

  std::vector<Column> columns;  // In the order in which they were asked for.
  size_t row_count = 0;
  int64_t dropped_rows = 0;  // Under drop_missing.
  LineMap lines;
  std::vector<std::string> warnings;  // Whole sentences, for the response.
  // LIBSVM and JSON have no header: a column exists because some row has it.
  bool columns_come_from_rows = false;
  // The keys of JSON that were not read because the first rows lack them, in rising order.
  std::vector<std::string> unread_keys;
  KeyOrders key_orders;
  // Under TableOptions::keeps_sparse: all the numbered cells of a LIBSVM file.
  std::optional<SparseRows> sparse;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_TABLE_H_
