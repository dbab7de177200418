#ifndef RANKBOUND_CORE_SAMPLE_COLUMN_HINTS_H_
#define RANKBOUND_CORE_SAMPLE_COLUMN_HINTS_H_

#include <optional>
#include <string_view>
#include <vector>

#include "core/table/options.h"

namespace rankbound {

// What a column's name suggests about how the rows were sampled. Its cells decide.
struct Hint {
  // The three kinds of id come first, from the likeliest subject down.
  enum class Kind {
    kPerson,   // Such as patient_code or email.
    kHolding,  // What one person has, such as loan_number.
    kOtherId,  // Such as id or store_id.
    kFold,
    kRepeat,  // Of a cross-validation, or of the scoring of all rows.
    kSamplingWeight,
    kWeight,  // It may as well be a body's.
    kCount,
    kSplit,         // It may say which rows are training rows.
    kTrainingFlag,  // Such as is_train.
    kTestFlag,      // Such as is_test.
    kOtherLabel,    // It has a usual name for the label, but another column was taken.
  };
  enum class Strength { kWeak, kLikely, kSure };

  bool is_id() const { return kind <= Kind::kOtherId; }
  ReadAs read_as() const;

  Kind kind;
  Strength strength = Strength::kLikely;
  bool needs_long_values = false;  // Short numbers under "phone" count calls.
};

std::optional<Hint> HintOf(std::string_view column_name);

// Such a column is never a subject: it repeats wherever files were joined.
bool IsNamedLikeARowNumber(std::string_view column_name);

// Such as created_at or txn_date, but not birth_date.
bool IsNamedLikeATimeOfEvents(std::string_view column_name);

// One for each column. The other names count too: a weight beside a height is a body's.
std::vector<std::optional<Hint>> HintsOf(const Header& header);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_SAMPLE_COLUMN_HINTS_H_
