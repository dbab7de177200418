#include "core/certify/shared_columns.h"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "core/base/status.h"
#include "core/certify/copies.h"
#include "core/certify/repeats.h"
#include "core/certify/row_hashes.h"
#include "core/model/preprocessing.h"

namespace rankbound {
namespace {

// Nothing if the rows that share an id have labels as unlike as unrelated rows have.
std::optional<int64_t> RowsWithATrainingId(const Examples& training, const Examples& other,
                                           size_t column) {
  const CellHashes known_ids(training.columns[column], Precision::kExact);
  absl::flat_hash_map<uint64_t, bool> label_of;
  for (size_t row = 0; row < training.is_positive.size(); ++row)
    label_of.emplace(known_ids(row), training.is_positive[row] != 0);
  const CellHashes ids(other.columns[column], Precision::kExact);
  std::array<std::array<double, 2>, 2> counts{};  // By the label there, and here.
  for (size_t row = 0; row < other.is_positive.size(); ++row) {
    if (const auto found = label_of.find(ids(row)); found != label_of.end())
      ++counts[found->second][other.is_positive[row] != 0];
  }
  const double differ = counts[0][1] + counts[1][0];
  const double shared = counts[0][0] + counts[1][1] + differ;
  if (shared == 0) return 0;
  const double there = (counts[1][0] + counts[1][1]) / shared;
  const double here = (counts[0][1] + counts[1][1]) / shared;
  if (4 * differ > shared * (there * (1 - here) + here * (1 - there))) return std::nullopt;
  return static_cast<int64_t>(shared);
}

bool IsConstantThroughout(const Column& column) {
  return IsConstantIn(column, FirstRows(column.size(), 0).rows);
}

}  // namespace

absl::StatusOr<SharedRows> CompareSharedColumns(Examples& training, Examples& other, Work& work) {
  const size_t training_rows = training.is_positive.size();
  RB_ASSIGN_OR_RETURN(const Work::Lease lease, work.Borrow(4 * sizeof(uint64_t) * training_rows,
                                                           "recognising the training rows"));
  SharedRows shared;
  std::array<std::vector<Column>, 2> compared;
  for (size_t place = 0; place < training.columns.size(); ++place) {
    RB_RETURN_IF_ERROR(work.Check());
    Column& known = training.columns[place];
    Column& own = other.columns[place];
    const bool is_id_here = OnlyNumbersTheRows(own);
    if (is_id_here || OnlyNumbersTheRows(known)) {
      const std::optional<int64_t> rows = RowsWithATrainingId(training, other, place);
      if (rows && (shared.id_column.empty() || *rows > shared.rows_with_a_training_id)) {
        shared.id_column = own.name;
        shared.rows_with_a_training_id = *rows;
      }
    } else if (!IsConstantThroughout(known) && !IsConstantThroughout(own)) {
      compared[0].push_back(std::move(known));
      compared[1].push_back(std::move(own));
    }
  }
  training.columns = std::move(compared[0]);
  other.columns = std::move(compared[1]);
  if (training.columns.empty()) return shared;

  RB_ASSIGN_OR_RETURN(const EqualRows in_training, EqualRows::Of(training, work));
  absl::flat_hash_map<uint64_t, uint32_t> counts;
  for (const uint64_t hash : in_training.hashes()) ++counts[hash];
  // Copies do not make the columns coarse.
  RB_ASSIGN_OR_RETURN(const std::vector<CopiedRow> copies, UnexplainedCopies(training, work));
  for (const CopiedRow& copy : copies) --counts[in_training.hashes()[copy.row]];
  const auto singles =
      std::ranges::count_if(counts, [](const auto& entry) { return entry.second == 1; });
  shared.recognisable_share =
      static_cast<double>(singles) / static_cast<double>(training_rows - copies.size());
  RB_ASSIGN_OR_RETURN(const EqualRows in_other, EqualRows::Of(other, work));
  shared.repeated_rows = std::ranges::count_if(
      in_other.hashes(), [&counts](uint64_t hash) { return counts.contains(hash); });
  return shared;
}

}  // namespace rankbound
