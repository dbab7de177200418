#ifndef RANKBOUND_CORE_DRIFT_STACKED_ROWS_H_
#define RANKBOUND_CORE_DRIFT_STACKED_ROWS_H_

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/model/examples.h"
#include "core/sample/row_design.h"

// Two tables as one set of Examples: first the rows of the newer table, which are the positives,
// and then those of the baseline.
namespace rankbound {

// The cells of `newer` and then of `baseline`, or nothing if their types differ. A column with no
// value in it takes the other's type.
std::optional<Column> Stacked(Column newer, Column baseline);

// A column of the same name and type whose cells are all missing.
Column MissingLike(const Column& column, size_t rows);

// For Examples::subject: rows with equal ids are one subject.
Column SubjectColumn(std::span<const uint64_t> ids);

// The design of some of the rows. It owns what `design` points to, and so cannot be moved.
class StackedDesign {
 public:
  StackedDesign() = default;
  StackedDesign(const StackedDesign&) = delete;
  StackedDesign& operator=(const StackedDesign&) = delete;

  // Call it once. Refuses rows that contradict the options.
  absl::Status Settle(const Examples& examples, const RowSet& rows, const WeightingOptions& options,
                      std::optional<Obstacle> obstacle, Work& work);

  const RowDesign& design() const { return design_; }

 private:
  std::vector<uint8_t> labels_;
  std::vector<double> masses_;
  std::optional<Subjects> subjects_;
  std::optional<Obstacle> obstacle_;
  RowDesign design_;
};

// How much each row counts within one of the tables.
struct TableMasses {
  // `design` is that of all rows, and must outlive the result.
  static TableMasses Of(const RowDesign& design, bool is_newer);

  double share_of(size_t row) const { return (masses.empty() ? 1 : masses[row]) / total; }
  // As many independent rows would say as much, if each subject's rows were all alike.
  double effective_rows() const { return 1 / sum_of_squares; }

  size_t begin = 0;
  size_t end = 0;
  std::span<const double> masses;
  double total = 0;
  // Of the shares that the independent units, which are rows or subjects, have of the table.
  double sum_of_squares = 0;
  double largest_share = 0;
};

// The newer table's, and then the baseline's.
using MassesOfBoth = std::array<TableMasses, 2>;

}  // namespace rankbound

#endif  // RANKBOUND_CORE_DRIFT_STACKED_ROWS_H_
