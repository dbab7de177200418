#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "core/bound/cell_bets.h"
#include "core/bound/matching.h"
#include "core/bound/pair_bet.h"

namespace rankbound {
namespace {

constexpr int kCellsOfAPart = 32;
constexpr double kShareOfAPart = 0.025;  // Of delta, for its own lower end.
// A guess at how a subject's placements in the two parts are correlated.
constexpr double kGuessedCorrelation = 0.7;
// The mean is near 1/2 however little the parts vary, which would allow too large a stake.
constexpr double kLeeway = 0.2;

struct PartCell {
  double foot;  // Raised to the part's own lower end.
  double top;
  double middle;  // Of the whole cell.
};

// The cells that a part's own bet leaves, from the lowest up.
std::vector<PartCell> CellsLeftFor(const PairTerms& part, bool mirrored, Delta delta, Work& work) {
  const double own_end = FixedSizesLowerEnd(part, mirrored, delta, work);
  std::vector<PartCell> cells;
  for (int cell = 0; cell < kCellsOfAPart; ++cell) {
    const double foot = AucCellEdge(cell, kCellsOfAPart);
    const double top = AucCellEdge(cell + 1, kCellsOfAPart);
    if (top >= own_end) cells.push_back({std::max(foot, own_end), top, (foot + top) / 2});
  }
  return cells;
}

// The second part is turned round, so what a subject has in both parts partly cancels.
UnitValues SpreadOfBoth(const std::array<FixedPairs::Sizes, 2>& sizes, double first,
                        double second) {
  const double a = std::sqrt(GuessedSpread(first) / GuessedSpread((first + second) / 2)) / 2;
  const double b = std::sqrt(GuessedSpread(second) / GuessedSpread((first + second) / 2)) / 2;
  const auto variance = [a, b](const UnitValues& x, const UnitValues& y) {
    return (a * x).square() + (b * y).square() - 2 * kGuessedCorrelation * a * b * x * y;
  };
  return (variance(sizes[0].positive, sizes[1].positive) +
          variance(sizes[0].negative, sizes[1].negative))
      .sqrt();
}

}  // namespace

double TwoPartLowerEnd(const MeanOfPairs& both, bool mirrored, Delta delta, Work& work) {
  const std::vector<PairTerms>& parts = both.parts();
  const auto firsts = CellsLeftFor(parts[0], mirrored, delta.Share(kShareOfAPart), work);
  const auto seconds = CellsLeftFor(parts[1], mirrored, delta.Share(kShareOfAPart), work);
  std::vector<std::array<PartCell, 2>> pairs;
  for (const PartCell& first : firsts) {
    for (const PartCell& second : seconds) pairs.push_back({first, second});
  }
  const auto foot_of = [](const std::array<PartCell, 2>& pair) {
    return (pair[0].foot + pair[1].foot) / 2;
  };
  std::ranges::stable_sort(pairs, {}, foot_of);

  const Delta rest = delta.Share(1 - 2 * kShareOfAPart);
  const std::array sizes = {parts[0].sizes(), parts[1].sizes()};
  CellBets bets(both, mirrored, kStakeLadder, rest, work);
  double least = 1;
  for (const std::array<PartCell, 2>& pair : pairs) {
    if (foot_of(pair) >= least || !work.Check().ok()) break;
    const double first = pair[0].middle;
    const double second = pair[1].middle;
    // Times the common centre, this centres each part at the middle of its own cell.
    const UnitValues reach = (first * sizes[0].reach + second * sizes[1].reach) / (first + second);
    const FixedStakes stakes(reach, SpreadOfBoth(sizes, first, second), rest, kLeeway);
    const double top = std::min(least, (pair[0].top + pair[1].top) / 2);
    const double end = bets.LowerEndIn({stakes, reach, (first + second) / 2}, foot_of(pair), top);
    if (end < top) least = end;
  }
  return least;
}

}  // namespace rankbound
