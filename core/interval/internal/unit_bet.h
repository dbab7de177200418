#ifndef RANKBOUND_CORE_INTERVAL_INTERNAL_UNIT_BET_H_
#define RANKBOUND_CORE_INTERVAL_INTERNAL_UNIT_BET_H_

#include <span>

#include "core/base/delta.h"
#include "core/base/work.h"
#include "core/interval/internal/unit_cut.h"

namespace rankbound {

// Bets of doubling size. They may depend on numbers that the design fixes, and on nothing that is
// random: neither on weights nor on the classes of subjects. Uneven weights, rare classes and many
// rows a subject all call for the larger ones.
class UnitStakes {
 public:
  // `is_difference` is for the outcome (1 + outcome A - outcome B) / 2, which varies less.
  static UnitStakes ForSubjects(double subjects, bool is_difference, Delta delta);
  static UnitStakes ForWeightedRows(double positives, double negatives, bool is_difference,
                                    Delta delta);

  Delta delta() const { return delta_; }
  int count() const { return count_; }
  // Of the starting wealth. The last bet takes what is left.
  double Share(int bet) const;
  double Lambda(int bet, double g) const;
  // About how far a bound lies from the estimate, at least.
  double typical_gap() const { return typical_gap_; }

 private:
  UnitStakes(double units, double ideal_squared, Delta delta);

  double Ideal(int bet, double g) const;

  Delta delta_;
  double typical_gap_;
  double scale_;
  int count_ = 1;
};

// The largest mean outcome, or one minus it when `mirrored`, that is ruled out by the mean wealth
// of the bets on several cuts of the same units. `estimate` is the sample's value, where the search
// starts. Derived in docs/sample-bounds.md. Meaningless once `work` has stopped.
double UnitBetLowerEnd(std::span<const UnitCut> cuts, const UnitStakes& stakes, double estimate,
                       bool mirrored, Work& work);

// What the search keeps for each unit of each cut, at most.
size_t UnitBetBytesPerUnit(const UnitStakes& stakes, size_t units);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_INTERVAL_INTERNAL_UNIT_BET_H_
