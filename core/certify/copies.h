#ifndef RANKBOUND_CORE_CERTIFY_COPIES_H_
#define RANKBOUND_CORE_CERTIFY_COPIES_H_

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/model/examples.h"

namespace rankbound {

// A row that repeats an earlier one, label and all.
struct CopiedRow {
  uint32_t row = 0;
  uint32_t original = 0;
};

// The copies that chance cannot explain, such as oversampling makes, in rising order of row. A
// model that has seen a row knows its copies, so no bound may count them.
//
// It finds none in a table of a few coarse columns, and none if they are too few to move a bound.
// Columns that merely number the rows are not compared, and one subject's rows are no copies of
// each other. docs/certificates.md gives the rule, which is part of a certificate's version.
absl::StatusOr<std::vector<CopiedRow>> UnexplainedCopies(const Examples& examples, Work& work);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_CERTIFY_COPIES_H_
