#include "core/certify/twins.h"

#include <algorithm>

#include "core/base/status.h"
#include "core/certify/row_hashes.h"
#include "core/sample/sort.h"

namespace rankbound {
namespace {

double OthersWith(std::span<const uint64_t> sorted, uint64_t key) {
  const auto [begin, end] = std::equal_range(sorted.begin(), sorted.end(), key);
  return static_cast<double>(end - begin - 1);
}

}  // namespace

absl::StatusOr<double> ExpectTwins(std::span<const Column* const> columns,
                                   std::span<const uint64_t> row_hashes,
                                   std::span<const uint32_t> different_rows, double rows,
                                   std::span<Twins* const> groups, Work& work) {
  const auto kinds = static_cast<double>(different_rows.size());
  double possible_rows = 1;
  std::vector<double> chances_by_cells(groups.size(), 1);
  for (const Column* column : columns) {
    RB_RETURN_IF_ERROR(work.Check());
    const CellHashes cell_of(*column, Precision::kExact);
    std::vector<uint64_t> cells;
    std::vector<uint64_t> rests;  // Of each row without this cell.
    for (const uint32_t row : different_rows) {
      cells.push_back(cell_of(row));
      if (!row_hashes.empty()) rests.push_back(row_hashes[row] - cells.back());
    }
    SortKeys(cells);
    SortKeys(rests);
    std::array<double, 4> values_seen{};  // Once, twice, and more often.
    ForEachRun(cells, [&](uint64_t, size_t count) { ++values_seen[std::min<size_t>(count, 3)]; });
    possible_rows *= values_seen[1] + values_seen[2] + values_seen[3];
    // Good and Turing's estimate of how often a value that was seen once would be seen again.
    const double again = std::min(1.0, (2 * values_seen[2] + 1) / std::max(1.0, values_seen[1]));
    for (size_t index = 0; index < groups.size(); ++index) {
      Twins& group = *groups[index];
      const uint32_t row = group.first_of_class[group.commoner_class()];
      const uint64_t cell = cell_of(row);
      const double share =
          std::min(1.0, std::max(OthersWith(cells, cell), again) / std::max(1.0, kinds - 1));
      chances_by_cells[index] *= share;
      if (row_hashes.empty()) continue;
      const double neighbours = OthersWith(rests, row_hashes[row] - cell);
      group.expected = std::max(group.expected, rows * share * neighbours / kinds);
    }
  }
  for (size_t index = 0; index < groups.size(); ++index) {
    groups[index]->expected = std::max(groups[index]->expected, rows * chances_by_cells[index]);
  }
  return possible_rows;
}

}  // namespace rankbound
