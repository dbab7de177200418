#ifndef RANKBOUND_SERVER_APP_EVALUATION_DESIGN_CELLS_H_
#define RANKBOUND_SERVER_APP_EVALUATION_DESIGN_CELLS_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/table/table.h"
#include "server/app/evaluation/categories.h"

// What the cells of one column stand for. A cell that cannot be such a thing is refused with its
// line.
namespace rankbound::server {

// Counts if they must be `whole`, and otherwise weights.
absl::StatusOr<std::vector<double>> TakeMasses(Column& column, const LineMap& lines, bool whole);
absl::StatusOr<std::vector<double>> TakeTimes(Column& column, const LineMap& lines);

// A bound holds whether or not "AB1" and "ab1" are one subject if it takes them as one.
std::vector<uint64_t> SubjectIdsOf(const Column& column, bool joins_spellings);

// Beside other scorers, a column of numbers that are no grades is taken as it is.
absl::StatusOr<std::vector<double>> ScoresOfGrades(const Column& column,
                                                   const std::vector<std::string>& grades,
                                                   bool may_be_numbers, const LineMap& lines);

// Refuses a row that is in no fold.
absl::Status CheckFolds(const Column& column, const LineMap& lines);
// caret calls its folds "Fold1.Rep1" and so on. Empty unless all are named like that.
Categories RepeatsInNames(const Categories& folds);

}  // namespace rankbound::server

#endif  // RANKBOUND_SERVER_APP_EVALUATION_DESIGN_CELLS_H_
