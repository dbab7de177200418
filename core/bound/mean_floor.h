#ifndef RANKBOUND_CORE_BOUND_MEAN_FLOOR_H_
#define RANKBOUND_CORE_BOUND_MEAN_FLOOR_H_

#include <array>
#include <span>

#include "core/base/delta.h"
#include "core/bound/placement_moments.h"

namespace rankbound {

// Taken off each bound that rests on a MeanFloor. It is far above the rounding error of the sums.
inline constexpr double kMarginForRounding = 1e-12;

// F(x, z) = the largest, over a grid of t, of exp(-z^2 / 2L) geomean(x + t) - t.
//
// x has L values: the placements times `shrink`, and one added 0. F is below the mean of x under
// any weights within z of uniform. Derived in docs/intervals.md.
class MeanFloor {
 public:
  MeanFloor(const PlacementMoments& placements, double shrink);

  // exp(-z^2 / 2L) - 1, which is all that F needs of z.
  static double Loss(double z, double length);

  double At(double z) const;
  // F at each of these losses, which must all rise or all fall.
  void AtEach(std::span<const double> losses, std::span<double> floors) const;

 private:
  static constexpr size_t kGridSize = 41;
  struct Point {
    double t = 0;
    double geomean_less_t = 0;

    double At(double loss) const { return geomean_less_t + loss * (geomean_less_t + t); }
  };
  double length_;
  std::array<Point, kGridSize> grid_;
};

// A lower bound on the true mean of independent values in [0, 1], a closed form of Gaffke's. It
// holds with probability 1 - delta, and may be negative. `values.least` may be too low.
double MeanLowerEnd(const PlacementMoments& values, Delta delta);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_BOUND_MEAN_FLOOR_H_
