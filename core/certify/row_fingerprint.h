#ifndef RANKBOUND_CORE_CERTIFY_ROW_FINGERPRINT_H_
#define RANKBOUND_CORE_CERTIFY_ROW_FINGERPRINT_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <utility>
#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "core/base/work.h"
#include "core/model/examples.h"

namespace rankbound {

// Recognises a table's rows in any format or order, without holding them. It takes 40 KiB at most.
// docs/models.md has the layout.
struct RowFingerprint {
  uint64_t table_hash = 0;   // Of all rows together.
  std::string filter;        // A Bloom filter of training rows; FingerprintOf says which.
  double sampled_share = 1;  // Of those rows, the share that the filter holds.
  int64_t row_count = 0;     // In the filter.
  double chance_share = 0;   // Of fresh rows, the share that may equal one of them by chance.
  std::vector<std::string> skipped_columns;  // They only number the rows.
  bool holds_copies = false;                 // The training rows may be copies of each other.
};

// A row is its label and its cells in the named columns, which `examples` must have. `training`
// lists the rows that a model saw. Those that have a twin in another subject are left out, unless
// they may be copies.
absl::StatusOr<RowFingerprint> FingerprintOf(const Examples& examples,
                                             std::span<const std::string> columns,
                                             std::span<const uint32_t> training, Work& work,
                                             bool may_have_copies = false);

// For each row, whether the filter holds it. It also says so of about one other row in a hundred.
absl::StatusOr<std::vector<bool>> RowsHeldBy(const RowFingerprint& fingerprint,
                                             const Examples& examples,
                                             std::span<const std::string> columns, Work& work);

struct RowOverlap {
  bool is_same_table = false;
  // About how many rows repeat a training row. 0 unless they are far more than chance explains.
  double shared_rows = 0;
  // They are most of the table, or most of the training rows.
  bool is_mostly_shared = false;
  // About how many rows repeat training rows that may be copies. They may well be too few for
  // `shared_rows`, since chance explains them if those are separate observations.
  double possible_copies = 0;
};

// `columns` are those that the fingerprint was made from.
absl::StatusOr<RowOverlap> OverlapWith(const RowFingerprint& fingerprint, const Examples& examples,
                                       std::span<const std::string> columns, Work& work);

// Looks for training rows in a table that comes in batches, and that may lack its labels.
class TrainingRowWatch {
 public:
  TrainingRowWatch(RowFingerprint fingerprint, std::vector<std::string> columns)
      : fingerprint_(std::move(fingerprint)), columns_(std::move(columns)) {}

  // A batch with no `is_positive` is looked up under both labels.
  absl::Status Add(const Examples& batch, size_t rows, Work& work);
  // Whether the rows so far repeat training rows far more often than chance explains.
  bool HasSeenTrainingRows() const;

 private:
  RowFingerprint fingerprint_;
  std::vector<std::string> columns_;
  bool has_labels_ = true;
  uint64_t table_hash_ = 0;
  int64_t lookups_ = 0;
  absl::flat_hash_set<uint64_t> hits_;
  absl::flat_hash_set<uint64_t> first_misses_;
};

// A row for each subject that has one of `rows`, with its name for the one column, so that subjects
// can be recognised as rows are.
Examples SubjectsAsRows(const Column& subject, std::span<const uint32_t> rows);
inline const std::string kSubjectNameColumn = "subject";

// For two tables at hand, which have the same columns. `may_have_copies` is about the first.
absl::StatusOr<RowOverlap> OverlapOfTables(const Examples& training, const Examples& other,
                                           bool may_have_copies, Work& work);

// The same, if one table has fewer decimals in some column than the other, after both are rounded
// to those. Otherwise it finds nothing. It passes over rows that were exactly equal already.
absl::StatusOr<RowOverlap> OverlapOnceRoundedAlike(const Examples& training, const Examples& other,
                                                   bool may_have_copies, Work& work);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_CERTIFY_ROW_FINGERPRINT_H_
