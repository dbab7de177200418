#include <cmath>

#include "core/bound/cell_bets.h"
#include "core/bound/pair_bet.h"

namespace rankbound {
namespace {

constexpr int kCells = 64;

// The outcomes of a difference vary least near 1/2.
double CellEdge(int edge, bool is_difference) {
  if (!is_difference) return AucCellEdge(edge, kCells);
  const double x = static_cast<double>(edge) / kCells;
  return 0.5 + 2 * (x - 0.5) * std::abs(x - 0.5);
}

}  // namespace

double FixedSizesLowerEnd(const FixedPairs& terms, bool mirrored, Delta delta, Work& work) {
  const FixedPairs::Sizes sizes = terms.sizes();
  const FixedStakes stakes(sizes.reach, SpreadOf(sizes), delta);
  CellBets bets(terms, mirrored, LadderFor(terms.is_difference()), delta, work);
  for (int cell = 0; cell < kCells; ++cell) {
    const double foot = CellEdge(cell, terms.is_difference());
    const double top = CellEdge(cell + 1, terms.is_difference());
    const double end = bets.LowerEndIn({stakes, sizes.reach, (foot + top) / 2}, foot, top);
    if (end < top) return end;
  }
  return 1;
}

size_t PairBetBytesPerUnit() {
  return kDifferenceLadder.size() * (PairMinimum::kBytesPerUnit + sizeof(double)) +
         8 * sizeof(double);
}

}  // namespace rankbound
