#ifndef RANKBOUND_CORE_BOUND_MATCHING_PRODUCT_H_
#define RANKBOUND_CORE_BOUND_MATCHING_PRODUCT_H_

#include <vector>

#include "core/metric/auc.h"
#include "core/sample/score_sample.h"

namespace rankbound {

// P(a): the mean, over all matchings of the rarer class's k rows with distinct rows of the other
// class, of the product over the k pairs of 1 + a * outcome. An outcome is 1, 1/2 or 0 as the
// positive wins, ties or loses, and the reverse when `mirrored`.
//
// Both classes below give a lower bound on ln P(a), for a > 0.

// From the first two coefficients of P alone. Its gap closes as k grows.
class TwoMomentProduct {
 public:
  TwoMomentProduct(const PairMoments& moments, bool mirrored);

  double Log(double a) const;

 private:
  double level_ = 1;
  double factors_ = 0;
};

// From all coefficients. Exact but for terms that underflow, which matter only far from `near`.
class ExactProduct {
 public:
  ExactProduct(const ScoreSample& sample, bool mirrored, double near);

  double Log(double a) const;

 private:
  double near_;
  int first_power_ = 0;
  std::vector<double> log_terms_;  // Of P(near_), by power from first_power_ up.
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_BOUND_MATCHING_PRODUCT_H_
