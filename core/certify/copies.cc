#include "core/certify/copies.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "absl/container/flat_hash_map.h"
#include "core/base/status.h"
#include "core/certify/internal/row_hashes.h"
#include "core/sample/sort.h"
#include "core/table/internal/id_columns.h"

namespace rankbound {
namespace {

// Rows that are equal in every compared column.
struct Twins {
  static constexpr uint32_t kNoRow = UINT32_MAX;

  uint32_t first() const { return std::min(first_of_class[0], first_of_class[1]); }
  uint32_t size() const { return of_class[0] + of_class[1]; }

  std::array<uint32_t, 2> of_class{};
  std::array<uint32_t, 2> first_of_class = {kNoRow, kNoRow};
  // Two estimates of the chance that a fresh row is one more of them: as if the columns were
  // independent, and from the rows that differ from them in one cell.
  double chance_by_cells = 1;
  double chance_by_neighbours = 0;
  bool is_unexplained = false;
};
using TwinsByHash = absl::flat_hash_map<uint64_t, Twins>;

// Oversampling often numbers the rows afresh.
bool OnlyNumbersTheRows(const Column& column) {
  if (column.type == ColumnType::kText) {
    return IsNamedLikeAnId(column.name) && column.values.size() == column.size();
  }
  const std::vector<double>& cells = column.numbers;
  if (std::any_of(cells.begin(), cells.end(), [](double x) { return x != std::floor(x); })) {
    return false;
  }
  const auto [least, most] = std::minmax_element(cells.begin(), cells.end());
  if (*most - *least + 1 != static_cast<double>(cells.size()) && !IsNamedLikeAnId(column.name)) {
    return false;
  }
  std::vector<uint64_t> keys(cells.size());
  std::transform(cells.begin(), cells.end(), keys.begin(), OrderKey);
  SortKeys(keys);
  return std::adjacent_find(keys.begin(), keys.end()) == keys.end();
}

TwinsByHash FindTwins(std::span<const uint64_t> hashes, std::span<const uint8_t> labels) {
  std::vector<uint64_t> sorted(hashes.begin(), hashes.end());
  SortKeys(sorted);
  TwinsByHash twins;
  ForEachRun(sorted, [&](uint64_t hash, size_t count) {
    if (count > 1) twins[hash];
  });
  for (uint32_t row = 0; row < hashes.size() && !twins.empty(); ++row) {
    const auto found = twins.find(hashes[row]);
    if (found == twins.end()) continue;
    const bool positive = labels[row] != 0;
    if (found->second.of_class[positive]++ == 0) found->second.first_of_class[positive] = row;
  }
  return twins;
}

// s copies among a class's n rows move the AUC by at most about s / n, and a bound gives away more
// than 1 / (4 sqrt(n)).
bool CouldMoveABound(const TwinsByHash& twins, const std::array<double, 2>& class_sizes,
                     bool unexplained_only) {
  std::array<double, 2> copies{};
  for (const auto& [hash, group] : twins) {
    if (unexplained_only && !group.is_unexplained) continue;
    for (const int label : {0, 1}) copies[label] += std::max(group.of_class[label], 1U) - 1;
  }
  const auto are_many = [&](int label) {
    return copies[label] >= std::max(3.0, std::sqrt(class_sizes[label]) / 4);
  };
  return are_many(0) || are_many(1);
}

// Updates each group's chances with one column, judged on the different rows so that copies do not
// explain themselves. Returns how many values the column has.
size_t WeighColumn(const Column& column, std::span<const uint32_t> different_rows,
                   std::span<const uint64_t> hashes, TwinsByHash& twins) {
  const CellHashes cell_of(column, Precision::kExact);
  std::vector<uint64_t> cells;
  std::vector<uint64_t> rests;  // Of the row without this cell.
  for (const uint32_t row : different_rows) {
    cells.push_back(cell_of(row));
    rests.push_back(hashes[row] - cells.back());
  }
  SortKeys(cells);
  SortKeys(rests);
  size_t values = 0;
  std::array<double, 3> values_seen{};  // Once and twice.
  ForEachRun(cells, [&](uint64_t, size_t count) {
    ++values;
    if (count <= 2) ++values_seen[count];
  });
  // Good and Turing's estimate of how often a value that was seen once would be seen again.
  const double again = std::min(1.0, (2 * values_seen[2] + 1) / std::max(1.0, values_seen[1]));
  const auto others_with = [](const std::vector<uint64_t>& sorted, uint64_t key) {
    const auto [begin, end] = std::equal_range(sorted.begin(), sorted.end(), key);
    return static_cast<double>(end - begin - 1);
  };
  const auto rows = static_cast<double>(different_rows.size());
  for (auto& [hash, group] : twins) {
    const uint64_t cell = cell_of(group.first());
    const double share =
        std::min(1.0, std::max(others_with(cells, cell), again) / std::max(1.0, rows - 1));
    group.chance_by_cells *= share;
    group.chance_by_neighbours =
        std::max(group.chance_by_neighbours, others_with(rests, hash - cell) / rows * share);
  }
  return values;
}

// A row with mu expected twins has c or more with a chance of at most mu^c / c!.
void MarkUnexplained(double rows, TwinsByHash& twins) {
  constexpr double kFewTwins = 0.05;
  for (auto& [hash, group] : twins) {
    const double expected = rows * std::max(group.chance_by_cells, group.chance_by_neighbours);
    double chance = 1;
    for (uint32_t twin = 1; twin < group.size() && chance > 0; ++twin) chance *= expected / twin;
    group.is_unexplained = expected < kFewTwins && chance < kFewTwins / std::sqrt(rows);
  }
}

// Copies share their label. Rows that agree by chance, as where several columns follow from one,
// often do not.
bool LabelsDifferAsByChance(const TwinsByHash& twins, double positive_share) {
  double mixed = 0;
  double expected = 0;
  for (const auto& [hash, group] : twins) {
    if (!group.is_unexplained) continue;
    mixed += group.of_class[0] > 0 && group.of_class[1] > 0;
    expected +=
        1 - std::pow(positive_share, group.size()) - std::pow(1 - positive_share, group.size());
  }
  return mixed >= std::max(1.0, expected / 10);
}

}  // namespace

absl::StatusOr<std::vector<CopiedRow>> UnexplainedCopies(const Examples& examples, Work& work) {
  const std::span<const uint8_t> labels = examples.is_positive;
  const auto rows = static_cast<double>(labels.size());
  std::vector<CopiedRow> copies;
  RB_ASSIGN_OR_RETURN(
      const Work::Lease lease,
      work.Borrow((3 * sizeof(uint64_t) + sizeof(uint32_t) + sizeof(Twins)) * labels.size(),
                  "looking for copies"));
  std::vector<const Column*> compared;
  for (const Column& column : examples.columns) {
    if (!labels.empty() && !OnlyNumbersTheRows(column)) compared.push_back(&column);
  }
  RB_ASSIGN_OR_RETURN(const std::vector<uint64_t> hashes,
                      RowHashes(compared, labels.size(), Precision::kExact, work));
  TwinsByHash twins = FindTwins(hashes, labels);
  const auto negatives = static_cast<double>(std::count(labels.begin(), labels.end(), 0));
  const std::array class_sizes = {negatives, rows - negatives};
  if (!CouldMoveABound(twins, class_sizes, /*unexplained_only=*/false)) return copies;

  std::vector<uint32_t> different_rows;
  for (uint32_t row = 0; row < labels.size(); ++row) {
    const auto found = twins.find(hashes[row]);
    if (found == twins.end() || found->second.first() == row) different_rows.push_back(row);
  }
  double possible_rows = 1;
  for (const Column* column : compared) {
    RB_RETURN_IF_ERROR(work.Check());
    possible_rows *= static_cast<double>(WeighColumn(*column, different_rows, hashes, twins));
  }
  if (possible_rows <= 2 * rows) return copies;
  MarkUnexplained(rows, twins);
  if (LabelsDifferAsByChance(twins, 1 - negatives / rows) ||
      !CouldMoveABound(twins, class_sizes, /*unexplained_only=*/true)) {
    return copies;
  }

  for (uint32_t row = 0; row < labels.size(); ++row) {
    const auto found = twins.find(hashes[row]);
    if (found == twins.end() || !found->second.is_unexplained) continue;
    const uint32_t original = found->second.first_of_class[labels[row] != 0];
    if (original != row) copies.push_back({row, original});
  }
  return copies;
}

}  // namespace rankbound
