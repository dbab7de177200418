#ifndef RANKBOUND_CORE_SAMPLE_INSPECTION_H_
#define RANKBOUND_CORE_SAMPLE_INSPECTION_H_

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/sample/column_hints.h"
#include "core/sample/obstacle.h"
#include "core/table/table.h"

namespace rankbound {

// A column with a hint, read as the hint says.
struct Clue {
  Hint hint;
  const Column* cells = nullptr;
  bool is_shown_apart = false;  // The caller asked for a result for each of its values.
};

// What the call that reads the table can do with a design.
struct InspectionTerms {
  bool takes_subjects = true;
  bool takes_folds = true;
  bool takes_counts = true;
  bool has_named_folds = false;
  // The columns are features, so an id such as store_id is worth keeping as a category.
  bool has_features = false;
  // The option by which the caller says that a column is none of these things.
  std::string ordinary_option = "ignore";
};

// What a table shows of its design. The numbers are places among the clues.
struct FoundDesign {
  std::optional<size_t> subject;
  std::optional<size_t> fold;
  std::optional<size_t> repeat;
  std::optional<size_t> weight;
  // A column that names subjects, each of which has only one row here.
  std::optional<size_t> single_subject;
  std::vector<std::string> findings;  // A sentence for each column that is used.
  std::optional<Obstacle> obstacle;
};

// Settles the design that the columns of a table show, by the rules of docs/samples.md. It looks
// at no score. A table that can be read in two ways is refused, with the option for each reading.
absl::StatusOr<FoundDesign> InspectColumns(std::span<const Clue> clues, const Column* label,
                                           const LineMap& lines, const InspectionTerms& terms,
                                           Work& work);

// Each row's subject, from a column that was read as ReadAs::kHash. A row with no id is a subject
// of its own.
std::vector<uint64_t> SubjectIdsOfHashes(const Column& hashes);
// False for what stands in for a missing id.
inline bool IsAnId(uint64_t subject) { return subject >> 63 == 0; }

}  // namespace rankbound

#endif  // RANKBOUND_CORE_SAMPLE_INSPECTION_H_
