#ifndef RANKBOUND_CORE_MONITOR_STREAM_HINTS_H_
#define RANKBOUND_CORE_MONITOR_STREAM_HINTS_H_

#include <optional>
#include <vector>

#include "core/sample/column_hints.h"
#include "core/table/header.h"
#include "core/table/table.h"

// A stream's batches can be single rows, and all must be read alike. So here the names of the
// columns decide, where the inspection of a whole table would look for values that repeat.
namespace rankbound {

struct SubjectColumn {
  size_t index = 0;  // In the header.
  Hint hint;
  // A person, a card or the like, as opposed to an order or a shop.
  bool is_personal = false;
};

// The columns that are named as subjects are, the likeliest first whatever their order.
std::vector<SubjectColumn> SubjectColumnsOf(const Header& header);

// For a text column whose name leaves a doubt: false if it holds only flags, amounts or kinds, as
// "student" may hold yes and no, and "card" visa and amex.
bool CouldHoldSubjects(Hint hint, const Column& cells);
// Whether there are so many rows and so few values that they are more likely categories.
bool HasValuesOfACategory(const Column& cells);

// The column with a usual name for the version of a model.
std::optional<size_t> VersionColumnOf(const Header& header, const std::vector<bool>& is_taken);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_MONITOR_STREAM_HINTS_H_
