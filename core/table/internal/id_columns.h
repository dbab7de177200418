#ifndef RANKBOUND_CORE_TABLE_INTERNAL_ID_COLUMNS_H_
#define RANKBOUND_CORE_TABLE_INTERNAL_ID_COLUMNS_H_

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/table/table.h"

namespace rankbound {

// "id", "user_id" and "userId" are, but "paid" is not.
bool IsNamedLikeAnId(std::string_view name);

// Such as "customer", "Patient No" or "USERID".
bool IsNamedLikeASubject(std::string_view name);

// Such as "fold", "cv_fold" or "Fold ID", but not "fold_change".
bool IsNamedLikeAFold(std::string_view name);

// A sentence if a column that was read as ReadAs::kHash has a value twice, unless it has only one.
absl::StatusOr<std::optional<std::string>> RepeatedIdWarning(const Column& hashes,
                                                             const LineMap& lines, Work& work);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_INTERNAL_ID_COLUMNS_H_
