#include "core/bound/outcome_table.h"

namespace rankbound {

OutcomeTable::OutcomeTable(std::span<const Entry> of_rows, std::span<const Entry> of_columns)
    : rows_(Place(of_rows, of_columns)), columns_(Place(of_columns, of_rows)) {}

std::vector<OutcomeTable::Placed> OutcomeTable::Place(std::span<const Entry> own,
                                                      std::span<const Entry> others) {
  std::vector<Placed> placed;
  placed.reserve(own.size());
  uint32_t below = 0;
  uint32_t through = 0;
  for (const Entry& entry : own) {
    while (below < others.size() && others[below].score < entry.score) ++below;
    while (through < others.size() && others[through].score <= entry.score) ++through;
    placed.push_back({entry.weight, entry.unit, below, through});
  }
  return placed;
}

void OutcomeTable::SumUp(std::span<const Placed> entries, std::span<const double> in,
                         std::vector<double>& sums) {
  if (sums.size() <= entries.size()) sums.resize(entries.size() + 1);
  double total = 0;
  for (size_t place = 0; place < entries.size(); ++place) {
    sums[place] = total;
    total += entries[place].weight * in[entries[place].unit];
  }
  sums[entries.size()] = total;
}

void OutcomeTable::AddProduct(double factor, std::span<const double> in, std::span<double> out,
                              std::vector<double>& scratch) const {
  if (rows_.empty() || columns_.empty()) return;
  SumUp(columns_, in, scratch);
  for (const Placed& row : rows_) {
    out[row.unit] += factor * row.weight * (scratch[row.below] + scratch[row.through]) / 2;
  }
}

void OutcomeTable::AddTransposedProduct(double factor, std::span<const double> in,
                                        std::span<double> out, std::vector<double>& scratch) const {
  if (rows_.empty() || columns_.empty()) return;
  SumUp(rows_, in, scratch);
  const double total = scratch[rows_.size()];
  for (const Placed& column : columns_) {
    const double beaten_by = total - (scratch[column.below] + scratch[column.through]) / 2;
    out[column.unit] += factor * column.weight * beaten_by;
  }
}

}  // namespace rankbound
