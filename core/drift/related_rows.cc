#include "core/drift/related_rows.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/container/flat_hash_map.h"
#include "core/base/status.h"
#include "core/certify/copies.h"
#include "core/certify/row_inspection.h"
#include "core/drift/column_screen.h"
#include "core/drift/stacked_rows.h"
#include "core/sample/copied_scores.h"
#include "core/sample/sort.h"
#include "core/sample/subjects.h"

namespace rankbound {
namespace {

// The cells of one column as numbers, NaN where missing. Categories stand in no telling order.
class NumberedCells {
 public:
  explicit NumberedCells(const Column& column) : column_(column) {
    for (const std::string& value : column.values)
      of_values_.push_back(static_cast<double>(SubjectId(value) >> 12));
  }

  double operator()(size_t row) const {
    if (column_.type == ColumnType::kNumber) return column_.number(row);
    return column_.codes[row] == Column::kMissing ? NAN : of_values_[column_.codes[row]];
  }

 private:
  const Column& column_;
  std::vector<double> of_values_;
};

// How many different values the column has if they mark subjects, and otherwise 0. Only the rows
// that are their own `originals` count.
size_t SubjectsMarkedBy(const Column& column, std::span<const uint64_t> originals,
                        std::span<const uint8_t> tables) {
  constexpr size_t kLeastSubjects = 50;
  constexpr size_t kMostRowsOnAverage = 30;
  const NumberedCells cell_of(column);
  std::vector<double> cells;
  std::vector<uint8_t> labels;
  cells.reserve(originals.size());
  labels.reserve(originals.size());
  for (size_t row = 0; row < originals.size(); ++row) {
    if (originals[row] != row || std::isnan(cell_of(row))) continue;
    cells.push_back(cell_of(row));
    labels.push_back(tables[row]);
  }
  if (cells.size() < kLeastSubjects || !CopiesAmongScores({&cells, 1}, labels)) return 0;
  std::vector<uint64_t> keys(cells.size());
  std::ranges::transform(cells, keys.begin(), OrderKey);
  SortKeys(keys);
  const auto distinct = static_cast<size_t>(std::unique(keys.begin(), keys.end()) - keys.begin());
  return distinct >= std::max(kLeastSubjects, cells.size() / kMostRowsOnAverage) ? distinct : 0;
}

// Of the columns that mark subjects, the one with the most values. Null if there is none.
absl::StatusOr<const Column*> SharedColumnOf(const Examples& stacked,
                                             std::span<const uint64_t> originals,
                                             std::span<const std::string> accepted, Work& work) {
  const Header names({accepted.begin(), accepted.end()});
  const Column* finest = nullptr;
  size_t most_subjects = 0;
  for (const Column& column : stacked.columns) {
    RB_RETURN_IF_ERROR(work.Check());
    if (names.Has(column.name)) continue;
    const size_t subjects = SubjectsMarkedBy(column, originals, stacked.is_positive);
    if (subjects <= most_subjects) continue;
    most_subjects = subjects;
    finest = &column;
  }
  return finest;
}

// Gives the rows that share a value the id of the first of them. A value that is far commoner than
// the others, such as 0, is a default and no subject.
void JoinByValue(const Column& column, std::vector<uint64_t>& subjects) {
  struct Holders {
    uint64_t subject = 0;
    size_t rows = 0;
  };
  const NumberedCells cell_of(column);
  absl::flat_hash_map<double, Holders> by_value;
  for (size_t row = 0; row < subjects.size(); ++row) {
    if (!std::isnan(cell_of(row))) ++by_value.try_emplace(cell_of(row), row).first->second.rows;
  }
  const size_t most_rows = 50 * subjects.size() / by_value.size();
  for (size_t row = 0; row < subjects.size(); ++row) {
    const auto holders = by_value.find(cell_of(row));
    if (holders != by_value.end() && holders->second.rows <= most_rows)
      subjects[row] = holders->second.subject;
  }
}

}  // namespace

absl::StatusOr<RelatedRows> FindRelatedRows(Examples& stacked,
                                            std::span<const std::string> accepted, Work& work) {
  const size_t rows = stacked.is_positive.size();
  // The rows, their ids, one column's cells, and a map of its values that is half empty.
  RB_ASSIGN_OR_RETURN(const Work::Lease lease,
                      work.Borrow(10 * sizeof(uint64_t) * rows, "looking for related rows"));
  RB_ASSIGN_OR_RETURN(
      const std::vector<ColumnNature> natures,
      ScreenColumns(stacked.columns, FirstRows(rows, std::ranges::count(stacked.is_positive, 1)),
                    accepted, work));
  // With one class for all rows, a copy is found whichever table it is in.
  Examples compared{.is_positive = std::vector<uint8_t>(rows)};
  std::vector<size_t> places;
  for (size_t place = 0; place < natures.size(); ++place) {
    if (DiffersByConstruction(natures[place])) continue;
    places.push_back(place);
    compared.columns.push_back(std::move(stacked.columns[place]));
  }
  const absl::Cleanup give_back = [&] {
    for (size_t index = 0; index < places.size(); ++index)
      stacked.columns[places[index]] = std::move(compared.columns[index]);
  };
  if (compared.columns.empty()) return RelatedRows();
  RB_ASSIGN_OR_RETURN(const std::vector<CopiedRow> copies, UnexplainedCopies(compared, work));
  std::vector<uint64_t> subjects(rows);
  std::iota(subjects.begin(), subjects.end(), 0);
  for (const auto [row, original] : copies) subjects[row] = original;
  compared.is_positive = stacked.is_positive;
  RB_ASSIGN_OR_RETURN(const Column* shared, SharedColumnOf(compared, subjects, accepted, work));
  if (shared != nullptr) JoinByValue(*shared, subjects);
  if (shared != nullptr || !copies.empty()) compared.subject = SubjectColumn(subjects);
  RB_ASSIGN_OR_RETURN(const bool have_near_copies, HaveNearCopies(compared, work));

  RelatedRows related{.copies = std::ssize(copies),
                      .shared_column = shared != nullptr ? shared->name : "",
                      .subject = std::move(compared.subject)};
  if (!have_near_copies) return related;
  related.obstacle = ObstacleBecause(
      "many rows are nearly the same as another of their table, as one person's rows are",
      "name with `subject` the column that says which rows belong together, or use "
      "`independent_rows=true` if each is a separate observation");
  return related;
}

}  // namespace rankbound
