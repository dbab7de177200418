#include "core/bound/mean_floor.h"

#include <algorithm>
#include <cmath>

#include "core/base/distributions.h"

namespace rankbound {
namespace {

// A lower bound on the mean of ln(1 + x / t) over a class's placements x, from four moments.
//
// With c the least placement and y = x - c, that mean is ln(1 + c/t) + mean(y phi(y)), where
// phi(y) = ln(1 + y/(t + c)) / y. The fourth derivative of phi is positive, so Gauss's two-point
// rule for the weights y errs low.
class MeanLogarithm {
 public:
  explicit MeanLogarithm(const PlacementMoments& x) : least_(x.least) {
    const double mean_y = x.mean - x.least;
    if (!(mean_y > 0)) return;
    // The first three moments of y - mean_y under the weights y / mean_y.
    const double first = x.Central(2) / mean_y;
    const double second = x.Central(2) + x.Central(3) / mean_y;
    const double third = x.Central(3) + x.Central(4) / mean_y;
    const double centre = mean_y + first;
    const double variance = second - first * first;
    // One node errs low too, by Jensen's inequality, and needs no division by the variance.
    nodes_ = {Node{centre, mean_y}, Node{centre, 0}};
    if (variance <= 1e-6 * centre * centre) return;
    const double skew = (third - 3 * first * second + 2 * first * first * first) / (2 * variance);
    const double radius = std::sqrt(skew * skew + variance);
    const double far = radius + std::abs(skew);
    const double near = variance / far;
    const double above = skew > 0 ? far : near;
    const double below = skew > 0 ? near : far;
    nodes_ = {Node{std::max(centre - below, 1e-100), mean_y * above / (2 * radius)},
              Node{centre + above, mean_y * below / (2 * radius)}};
  }

  double At(double t) const {
    double mean = std::log1p(least_ / t);
    for (const auto& [y, weight] : nodes_) mean += weight * std::log1p(y / (t + least_)) / y;
    return mean;
  }

 private:
  struct Node {
    double y = 1;
    double weight = 0;
  };
  double least_;
  std::array<Node, 2> nodes_;
};

}  // namespace

MeanFloor::MeanFloor(const PlacementMoments& placements, double shrink)
    : length_(placements.count + 1) {
  const double real_share = placements.count / length_;
  const double squares =
      placements.count * placements.Central(2) + real_share * std::pow(placements.mean, 2);
  if (!(squares > 0)) return;
  const MeanLogarithm mean_logarithm(placements);
  static const auto kSteps = [] {
    std::array<double, kGridSize> steps;
    for (size_t step = 0; step < steps.size(); ++step)
      steps[step] = std::exp2((static_cast<double>(step) - 20) / 4);
    return steps;
  }();
  for (size_t step = 0; step < grid_.size(); ++step) {
    const double t = std::sqrt(squares) * kSteps[step];
    grid_[step] = {shrink * t, shrink * t * std::expm1(real_share * mean_logarithm.At(t))};
  }
}

double MeanFloor::Loss(double z, double length) { return std::expm1(-z * z / (2 * length)); }

double MeanFloor::At(double z) const {
  const double loss = Loss(z, length_);
  double best = -HUGE_VAL;
  for (const Point& point : grid_) best = std::max(best, point.At(loss));
  return best;
}

// F is concave in t, so the best t is found by climbing from the last one. Any t would be valid.
void MeanFloor::AtEach(std::span<const double> losses, std::span<double> floors) const {
  if (losses.empty()) return;
  auto point =
      std::ranges::max_element(grid_, {}, [&](const Point& at) { return at.At(losses[0]); });
  for (size_t place = 0; place < losses.size(); ++place) {
    const double loss = losses[place];
    while (point + 1 != grid_.end() && point[1].At(loss) > point->At(loss)) ++point;
    while (point != grid_.begin() && point[-1].At(loss) > point->At(loss)) --point;
    floors[place] = point->At(loss);
  }
}

// With N the count plus one and Phi(-z) = delta, the end is 1 - (1 - F(x, z)) / (1 - 1/2N).
double MeanLowerEnd(const PlacementMoments& values, Delta delta) {
  const double z = std::max(0.0, -NormalQuantile(delta.value()));
  return 1 - (1 - MeanFloor(values, 1).At(z)) / (1 - 0.5 / (values.count + 1)) - kMarginForRounding;
}

}  // namespace rankbound
