#ifndef RANKBOUND_CORE_BOUND_PAIR_MINIMUM_H_
#define RANKBOUND_CORE_BOUND_PAIR_MINIMUM_H_

#include "core/bound/pair_terms.h"

namespace rankbound {

// The search for the least value, over all weights v > 0, of
//
//   stake * (sum over s < t of M_st v_s v_t) + sum of L_s v_s - sum of ln v_s,
//
// where M is a form of some UnitPairs that is never negative, and L is `singles`, which is above 0.
// Its exponential is the wealth of the pair bet. Derived in docs/sample-bounds.md.
class PairMinimum {
 public:
  // The terms must outlive it.
  PairMinimum(const UnitPairs& terms, const UnitPairs::Form& form, UnitValues weights);

  // Never above the least value, however far the search has come. It makes no pass over the rows.
  double Floor(double stake, const UnitValues& singles) const;
  // The value at the present weights, and so never below the least.
  double Ceiling(double stake, const UnitValues& singles) const;
  // Moves the weights towards the minimum, in one pass over the rows.
  void Step(double stake, const UnitValues& singles);

  const UnitValues& weights() const { return weights_; }
  const UnitValues& loads() const { return loads_; }

  // With the arrays that a step takes for a moment.
  static constexpr size_t kBytesPerUnit = 6 * sizeof(double);

 private:
  void Measure();

  const UnitPairs* terms_;
  UnitPairs::Form form_;
  UnitValues weights_;
  UnitValues loads_;  // v_s times the sum over t of M_st v_t.
  double pair_sum_ = 0;
  double largest_load_ = 0;
  double log_sum_ = 0;
  int steps_ = 0;
};

// A search ends once its floor and its ceiling are this close, or after so many steps.
inline constexpr double kPairMinimumTolerance = 0.002;
inline constexpr int kMostPairSteps = 40;

}  // namespace rankbound

#endif  // RANKBOUND_CORE_BOUND_PAIR_MINIMUM_H_
