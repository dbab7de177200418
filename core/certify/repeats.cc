#include "core/certify/repeats.h"

#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "core/base/status.h"
#include "core/certify/row_hashes.h"

namespace rankbound {

absl::StatusOr<EqualRows> EqualRows::Of(const Examples& examples, Work& work) {
  EqualRows equal(examples);
  const size_t rows = examples.is_positive.size();
  // The hashes, a copy of some, and the two maps of UnseenOnce when they are half empty.
  RB_ASSIGN_OR_RETURN(equal.lease_, work.Borrow(8 * sizeof(uint64_t) * rows, "comparing the rows"));
  for (const Column& column : examples.columns) {
    if (!OnlyNumbersTheRows(column)) equal.compared_.push_back(&column);
  }
  RB_ASSIGN_OR_RETURN(equal.hashes_,
                      examples.sparse ? RowHashes(*examples.sparse, work)
                                      : RowHashes(equal.compared_, rows, Precision::kExact, work));
  return equal;
}

RowSet EqualRows::UnseenOnce(const RowSet& rows, std::span<const uint64_t> seen) const {
  const absl::flat_hash_set<uint64_t> known(seen.begin(), seen.end());
  absl::flat_hash_map<std::pair<uint64_t, bool>, uint32_t> owners;
  RowSet kept;
  for (const uint32_t row : rows.rows) {
    const bool positive = examples_->is_positive[row] != 0;
    const uint32_t unit = examples_->subject ? examples_->subject->codes[row] : row;
    if (known.contains(hashes_[row]) ||
        owners.try_emplace({hashes_[row], positive}, unit).first->second != unit) {
      continue;
    }
    kept.rows.push_back(row);
    kept.positive_count += positive;
  }
  return kept;
}

std::vector<uint64_t> EqualRows::HashesOf(const RowSet& rows) const {
  std::vector<uint64_t> hashes;
  hashes.reserve(rows.size());
  for (const uint32_t row : rows.rows) hashes.push_back(hashes_[row]);
  return hashes;
}

}  // namespace rankbound
