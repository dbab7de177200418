#ifndef RANKBOUND_CORE_TRAIN_FEATURE_CHECKS_H_
#define RANKBOUND_CORE_TRAIN_FEATURE_CHECKS_H_

#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/model/examples.h"

namespace rankbound {

// Columns among the features that would make a certificate false. docs/samples.md has the rules.
// The columns that the caller has `accepted` as ordinary features are not judged.

// The places of the columns that only number or name the rows. It reads `training` rows only, so no
// held-out row decides which columns a model has.
absl::StatusOr<std::vector<size_t>> RowIdColumns(const Examples& examples, const RowSet& training,
                                                 std::span<const std::string> accepted, Work& work);

// The same test for one column, on a few thousand rows whose classes do not matter.
bool IsRowIdAmong(const Column& column, std::span<const uint32_t> rows);

// Refuses a column of a few values that gives the label away, and one that counts the rows of a
// table that was grouped. Returns a warning for each other column that alone separates the classes.
absl::StatusOr<std::vector<std::string>> CheckFeatures(const Examples& examples,
                                                       std::span<const std::string> accepted,
                                                       Work& work);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TRAIN_FEATURE_CHECKS_H_
