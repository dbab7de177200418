#include "core/train/shared_rows.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/base/rounding.h"
#include "core/base/status.h"
#include "core/model/feature_matrix.h"
#include "core/sample/sort.h"

namespace rankbound {
namespace {

absl::StatusOr<std::vector<uint64_t>> RowHashes(const Examples& examples, Work& work) {
  std::vector<uint64_t> hashes(examples.is_positive.begin(), examples.is_positive.end());
  RB_RETURN_IF_ERROR(InterruptibleRanges(
      hashes.size(), RowsPerTask(4 * examples.columns.size()), work, [&](size_t begin, size_t end) {
        for (const Column& column : examples.columns) {
          for (size_t row = begin; row < end; ++row) {
            const uint64_t cell = column.type == ColumnType::kText
                                      ? std::hash<std::string_view>()(column.text(row))
                                  : std::isnan(column.numbers[row]) ? 0
                                                                    : OrderKey(column.numbers[row]);
            hashes[row] = Mix64(hashes[row]) + cell;
          }
        }
      }));
  SortKeys(hashes);
  return hashes;
}

}  // namespace

absl::StatusOr<std::optional<std::string>> SharedRowsWarning(const Examples& training,
                                                             const Examples& holdout, Work& work) {
  RB_ASSIGN_OR_RETURN(const Work::Lease lease,
                      work.Borrow(8 * (training.is_positive.size() + holdout.is_positive.size()),
                                  "comparing the two files"));
  RB_ASSIGN_OR_RETURN(const std::vector<uint64_t> seen, RowHashes(training, work));
  RB_ASSIGN_OR_RETURN(const std::vector<uint64_t> unseen, RowHashes(holdout, work));
  double repeated = 0;
  for (size_t place = 0; place < seen.size(); ++place) {
    repeated += (place > 0 && seen[place - 1] == seen[place]) ||
                (place + 1 < seen.size() && seen[place + 1] == seen[place]);
  }
  const double shared = std::count_if(unseen.begin(), unseen.end(), [&](uint64_t hash) {
    return std::binary_search(seen.begin(), seen.end(), hash);
  });
  const double expected = repeated / seen.size() * unseen.size();
  if (shared <= 1.2 * expected + 4 * std::sqrt(expected) + 2) return std::nullopt;
  return fmt::format(
      "{} rows of the hold-out file are also in the training file. If they are the same "
      "observations, the certificate does not hold.",
      WithCommas(shared));
}

}  // namespace rankbound
