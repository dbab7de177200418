#ifndef RANKBOUND_CORE_BOUND_UNIT_BET_H_
#define RANKBOUND_CORE_BOUND_UNIT_BET_H_

#include <span>
#include <vector>

#include "core/base/delta.h"
#include "core/base/work.h"

namespace rankbound {

// A way to bet on the factors 1 + lambda h(s, t) of pairs of independent units, where h is at least
// -g, and has mean 0 if the true mean outcome is g.
class UnitFactors {
 public:
  // LogWealth to second order in lambda: lambda (total of h) - lambda^2 / 2 (sum of squared means
  // of h by unit). It is no bound, and only guides a search.
  struct Forecast {
    double LogWealth(double g, double lambda, bool mirrored) const;

    // Of polynomials in g, from the constant term up.
    double total[2] = {0, 0};
    double squares[3] = {0, 0, 0};
  };

  virtual ~UnitFactors() = default;

  // For 0 < lambda < 1 / g. When `mirrored`, the outcomes and g are those of one minus the mean
  // outcome. `scales` starts empty, and speeds up the next call. Below `hopeless` it may be too
  // low.
  virtual double LogWealth(double g, double lambda, bool mirrored, std::vector<double>& scales,
                           double hopeless) const = 0;
  virtual Forecast MakeForecast() const = 0;
  // The units that are given, which the time of LogWealth goes by.
  virtual size_t line_count() const = 0;
};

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
double UnitBetLowerEnd(std::span<const UnitFactors* const> cuts, const UnitStakes& stakes,
                       double estimate, bool mirrored, Work& work);

// What the search keeps for each unit of each cut, at most.
size_t UnitBetBytesPerUnit(const UnitStakes& stakes, size_t units);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_BOUND_UNIT_BET_H_
