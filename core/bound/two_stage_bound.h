#ifndef RANKBOUND_CORE_BOUND_TWO_STAGE_BOUND_H_
#define RANKBOUND_CORE_BOUND_TWO_STAGE_BOUND_H_

#include <memory>
#include <span>
#include <vector>

#include "core/base/delta.h"
#include "core/bound/placement_moments.h"

namespace rankbound {

// The corners (a_k, b_k) of a staircase under which two independent standard normals lie with
// chance at least 1 - delta:
//
//   sum over k of  Phi(a_k) (Phi(b_k) - Phi(b_(k-1)))  >=  1 - delta.
//
// a is the rarer class's allowance and b the other's. It depends on the counts and delta alone.
class NormalStaircase {
 public:
  struct Corner {
    double a = 0;
    double b = 0;
  };

  // About two thirds of the steps become corners.
  NormalStaircase(double positives, double negatives, Delta delta, int step_count = 512,
                  double shape = 1.25);

  // The usual staircase. Calls come in loops with similar counts, so recent ones are kept.
  static std::shared_ptr<const NormalStaircase> Usual(double positives, double negatives,
                                                      Delta delta);

  std::span<const Corner> corners() const { return corners_; }
  // By corner, the MeanFloor::Loss of each class.
  std::span<const double> losses_of_a() const { return losses_of_a_; }
  std::span<const double> losses_of_b() const { return losses_of_b_; }

 private:
  std::vector<Corner> corners_;
  std::vector<double> losses_of_a_;
  std::vector<double> losses_of_b_;
};

// A lower bound on the true mean outcome of a pair, for outcomes in [0, 1] whose double
// differences lie in [-1, 1]. Those of an AUC do, and so does (1 + outcome A - outcome B) / 2.
//
// Holds with probability 1 - delta if rows are independent, where `staircase` was made for the
// table's counts and delta. Derived in docs/intervals.md.
double TwoStageLowerEnd(const TableMoments& table, const NormalStaircase& staircase);

// A lower bound on the true AUC whose width tends to DeLong's as both classes grow. It holds as the
// one above does, but for the outcomes of an AUC only. Derived in docs/intervals.md.
double JointLowerEnd(const TableMoments& table, Delta delta);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_BOUND_TWO_STAGE_BOUND_H_
