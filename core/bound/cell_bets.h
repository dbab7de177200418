#ifndef RANKBOUND_CORE_BOUND_CELL_BETS_H_
#define RANKBOUND_CORE_BOUND_CELL_BETS_H_

#include <span>
#include <vector>

#include "core/base/delta.h"
#include "core/base/work.h"
#include "core/bound/fixed_stakes.h"
#include "core/bound/pair_minimum.h"

namespace rankbound {

// The edges of `cells` cells from 0 to 1, which are narrow where an AUC varies least.
double AucCellEdge(int edge, int cells);

// The pair bets of a ladder, as they are placed for one cell after another. Each keeps its weights
// from cell to cell, and those dismiss most cells without a pass over the rows.
class CellBets {
 public:
  // How the bets are placed in one cell. None of it may depend on the scores.
  struct Aim {
    const FixedStakes& stakes;
    const UnitValues& reach;
    double centre;
  };

  // The terms and `work` must outlive it.
  CellBets(const FixedPairs& terms, bool mirrored, std::span<const Rung> ladder, Delta delta,
           Work& work);

  // If the true value lies in the cell, it is at least this. Stops early at `top`.
  double LowerEndIn(const Aim& aim, double foot, double top);

 private:
  struct Bet {
    Rung rung;
    PairMinimum minimum;
    double stake = 0;
    double slack_sum = 0;
    UnitValues singles;
    double floor = 0;
  };

  void Place(Bet& bet, const Aim& aim) const;
  static double LogWealth(const Bet& bet, double value);
  double LogWealth(double value) const;
  // Steps each bet that could still add to the wealth at `value`. False if none could.
  bool Improve(double value);

  double goal_;
  Work& work_;
  UnitValues own_;
  std::vector<Bet> bets_;
  size_t richest_ = 0;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_BOUND_CELL_BETS_H_
