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

// Where the name leaves a doubt, `cells` must be text. False if they hold only flags, amounts or
// kinds, as "student" may hold yes and no, and "card" visa and amex. Many rows of a few values are
// categories too, unless the stream `has_subjects`: then they are a burst.
bool CouldHoldSubjects(Hint hint, const Column& cells, bool has_subjects);

// The column with a usual name for the version of a model.
std::optional<size_t> VersionColumnOf(const Header& header, const std::vector<bool>& is_taken);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_MONITOR_STREAM_HINTS_H_
