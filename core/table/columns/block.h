#ifndef RANKBOUND_CORE_TABLE_COLUMNS_BLOCK_H_
#define RANKBOUND_CORE_TABLE_COLUMNS_BLOCK_H_

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "core/base/big_vector.h"
#include "core/table/columns/dictionary.h"
#include "core/table/columns/plan.h"
#include "core/table/number.h"
#include "core/table/table.h"

namespace rankbound {

// The rows of one piece of the file, converted by one thread. Its lines count from the piece's
// first, and its codes are its own. Aligned so that neighbours share no cache line.
class alignas(64) Block {
 public:
  struct Cells {
    static constexpr uint16_t kUnseen = UINT16_MAX;
    Cells() { code_of_byte.fill(kUnseen); }

    BigVector<double> numbers;
    BigVector<uint32_t> codes;
    Dictionary dictionary;            // As spelt in the file.
    std::vector<uint8_t> is_missing;  // By code.
    // Labels are mostly one character, which needs no hash.
    std::array<uint16_t, 64> code_of_byte;
    std::vector<std::string> grades;
  };
  enum class Fate : uint8_t { kKept, kDropped, kPassedOver };

  explicit Block(const TablePlan& plan) : plan_(&plan), columns_(plan.columns.size()) {}

  // Empties the block, and keeps its memory.
  void Reset();

  // `cells` must reach every field of the plan. False once the block has failed.
  [[gnu::always_inline]] bool AddRow(std::span<const std::string_view> cells, int64_t line) {
    return AddRow(TextRow{cells}, line);
  }

  // For a format that stores numbers as such. Number(field, value) says whether the cell is one,
  // and Text(field) spells any cell.
  template <typename Row>
    requires requires(Row row) { row.Text(0); }
  [[gnu::always_inline]] bool AddRow(Row&& row, int64_t line) {
    for (const RowFilter& filter : plan_->filters) {
      if (!Passes(filter, TextOf(row, plan_->columns[filter.column]))) return true;
    }
    for (const auto& [place, field] : plan_->twins) {
      const std::string first(row.Text(plan_->columns[place].field));
      if (!AreTwins(place, first, row.Text(field), line)) return false;
    }
    const ColumnPlan* column = plan_->columns.data();
    bool is_complete = true;
    for (Cells& out : columns_) {
      const size_t field = column->field;
      bool is_present = true;
      if (column->constant) [[unlikely]] {
        if (!AddConstant(*column, out, line, is_present)) return false;
      } else if (column->as == ReadAs::kNumber) {
        double value = 0;
        if (row.Number(field, value)) {
          if (plan_->missing.Includes(value)) value = NAN;
          is_present = !std::isnan(value);
        } else if (const std::string_view cell = row.Text(field);
                   !ParsePlainNumber(cell, column->mark, value) ||
                   NeedsCare(*column, cell, value)) {
          if (!ReadUnusualNumber(cell, *column, line, value)) return false;
          is_present = !std::isnan(value);
        }
        out.numbers.push_back(value);
      } else if (column->as == ReadAs::kHash) {
        out.numbers.push_back(Hash(row.Text(field)));
        is_present = !std::isnan(out.numbers.back());
      } else if (column->as == ReadAs::kDate) {
        if (!ReadUnusualNumber(row.Text(field), *column, line, out.numbers.emplace_back()))
          return false;
        is_present = !std::isnan(out.numbers.back());
      } else {
        const uint32_t code = Code(row.Text(field), *column, out);
        is_present = !out.is_missing[code];
        out.codes.push_back(code);
      }
      if (!is_present && column->required) {
        if (!plan_->drop_missing) return RefuseMissing(TextOf(row, *column), *column, line);
        is_complete = false;
      }
      ++column;
    }
    if (is_complete) {
      if (rows_ == 0 || line != last_line_ + 1) lines_.Set(rows_, line);
      last_line_ = line;
      ++rows_;
    } else {
      DropLastRow();
    }
    return true;
  }

  // For a format that stores columns. It adds `rows` cells to each of them with the functions
  // below, and then calls this. `fates` is empty if every row is kept.
  void EndRows(size_t rows, int64_t line, std::span<const Fate> fates);
  const TablePlan& plan() const { return *plan_; }
  Cells& cells(size_t index) { return columns_[index]; }
  static bool Passes(const RowFilter& filter, std::string_view cell);
  // For any column that is kept as numbers.
  absl::Status ReadNumber(std::string_view cell, const ColumnPlan& column, double& value) const;
  uint32_t Code(std::string_view cell, const ColumnPlan& column, Cells& out) {
    if (cell.size() != 1 || static_cast<uint8_t>(cell[0]) >= out.code_of_byte.size()) {
      return Intern(cell, column, out);
    }
    uint16_t& known = out.code_of_byte[static_cast<uint8_t>(cell[0])];
    if (known != Cells::kUnseen) return known;
    const uint32_t code = Intern(cell, column, out);
    if (code < Cells::kUnseen) known = static_cast<uint16_t>(code);
    return code;
  }

  void CountDroppedRow() { ++dropped_rows_; }
  // Always false.
  bool Fail(int64_t line, absl::Status status);

  const Cells& column(size_t index) const { return columns_[index]; }
  size_t rows() const { return rows_; }
  int64_t dropped_rows() const { return dropped_rows_; }
  const LineMap& lines() const { return lines_; }
  const absl::Status& status() const { return status_; }
  int64_t failed_line() const { return failed_line_; }

  int64_t first_line = 0;                  // Set by the parser, once it knows.
  std::optional<int64_t> repeated_header;  // The first line that was skipped as one.

 private:
  struct TextRow {
    static bool Number(size_t, double&) { return false; }
    std::string_view Text(size_t field) const { return cells[field]; }
    std::span<const std::string_view> cells;
  };

  [[gnu::always_inline]] bool NeedsCare(const ColumnPlan& column, std::string_view cell,
                                        double value) const {
    return plan_->missing.Includes(value) || (plan_->doubts_point && !column.mark_is_certain &&
                                              cell.find('.') != std::string_view::npos);
  }

  static std::string_view TextOf(auto& row, const ColumnPlan& column) {
    return column.constant ? std::string_view(*column.constant) : row.Text(column.field);
  }

  bool AreTwins(size_t place, std::string_view cell, std::string_view twin, int64_t line);
  bool AddConstant(const ColumnPlan& column, Cells& out, int64_t line, bool& is_present);
  double Hash(std::string_view cell) const;
  uint32_t Intern(std::string_view cell, const ColumnPlan& column, Cells& out);
  bool ReadUnusualNumber(std::string_view cell, const ColumnPlan& column, int64_t line,
                         double& value);
  bool RefuseMissing(std::string_view cell, const ColumnPlan& column, int64_t line);
  void DropLastRow();

  const TablePlan* plan_;
  std::vector<Cells> columns_;
  size_t rows_ = 0;
  int64_t dropped_rows_ = 0;
  LineMap lines_;
  int64_t last_line_ = 0;  // Of the last row that AddRow kept.
  absl::Status status_;
  int64_t failed_line_ = 0;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_COLUMNS_BLOCK_H_
