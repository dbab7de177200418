#include "core/interval/internal/two_stage_bound.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/internal/crossing.h"
#include "core/base/normal.h"

namespace rankbound {
namespace {

// Taken off each bound. It is far above the rounding error of the sums.
constexpr double kRoundingMargin = 1e-12;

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

// F(x, z) = the largest, over a grid of t, of exp(-z^2 / 2L) geomean(x + t) - t.
//
// x is one class's L means in the table with an added row and column of zeros: its placements
// times `shrink`, and one 0. F is below the mean of x under any weights within z of uniform.
class MeanFloor {
 public:
  MeanFloor(const PlacementMoments& placements, double shrink) : length_(placements.count + 1) {
    const double real_share = placements.count / length_;
    const double squares =
        placements.count * placements.Central(2) + real_share * std::pow(placements.mean, 2);
    if (!(squares > 0)) return;
    const MeanLogarithm mean_logarithm(placements);
    for (size_t step = 0; step < grid_.size(); ++step) {
      const double t = std::sqrt(squares) * std::exp2((static_cast<double>(step) - 20) / 4);
      grid_[step] = {shrink * t, shrink * t * std::expm1(real_share * mean_logarithm.At(t))};
    }
  }

  double At(double z) const {
    const double loss = std::expm1(-z * z / (2 * length_));
    double best = -HUGE_VAL;
    for (const auto& [t, geomean_less_t] : grid_) {
      best = std::max(best, geomean_less_t + loss * (geomean_less_t + t));
    }
    return best;
  }

 private:
  struct Point {
    double t = 0;
    double geomean_less_t = 0;
  };
  double length_;
  std::array<Point, 41> grid_;
};

}  // namespace

// The corners lie on a^p + (N/M)^(1 - p/2) b^p = R, for the least R that meets the condition. Any
// p is valid. This one suits classes whose placements vary about equally.
NormalStaircase::NormalStaircase(double positives, double negatives, Delta delta) {
  constexpr double kShape = 1.25;
  constexpr int kSteps = 512;
  const double size_ratio =
      (std::min(positives, negatives) + 1) / (std::max(positives, negatives) + 1);
  const double weight_of_b = std::pow(size_ratio, 1 - kShape / 2);
  const double last_b = std::sqrt(2 * (std::log(100) - std::log(delta.value())));
  struct Step {
    double b;
    double cost;  // Its part of R.
    double tail;  // Phi(-b).
  };
  std::vector<Step> steps;
  for (int step = 0; step <= kSteps; ++step) {
    const double b = last_b * step / kSteps;
    steps.push_back({b, weight_of_b * std::pow(b, kShape), NormalCdf(-b)});
  }
  // Lays the corners for a radius, and returns ln(allowed miss / miss).
  const auto lay_corners = [&](double radius) {
    corners_.clear();
    double miss = 0;
    double tail_before = 1;
    for (const Step& step : steps) {
      if (step.cost > radius) break;
      corners_.push_back({std::pow(radius - step.cost, 1 / kShape), step.b});
      miss += (tail_before - step.tail) * NormalCdf(-corners_.back().a);
      tail_before = step.tail;
    }
    return std::log(delta.value() * (1 - 1e-10) / (miss + tail_before));
  };
  const Probe smallest{0, lay_corners(0)};
  if (smallest.excess >= 0) return;
  const double ample = 2 * std::pow(last_b, kShape);
  lay_corners(LastWithExcess({ample, lay_corners(ample)}, smallest, lay_corners, 1e-7));
}

// With N <= M the two counts plus one, P and Q the two classes' means and U the mean of the table,
//
//   T = min over k of  F(P, a_k) + F(Q, b_k) - U - a_k b_k / (4 sqrt(NM)),
//   lower end = 1 - (1 - T) / ((1 - 1/2N) (1 - 1/2M)).
double TwoStageLowerEnd(const TableMoments& table, const NormalStaircase& staircase) {
  const bool positives_are_rarer = table.positives.count <= table.negatives.count;
  const PlacementMoments& rarer = positives_are_rarer ? table.positives : table.negatives;
  const PlacementMoments& other = positives_are_rarer ? table.negatives : table.positives;
  const double rows = rarer.count + 1;
  const double columns = other.count + 1;
  const MeanFloor of_rows(rarer, other.count / columns);
  const MeanFloor of_columns(other, rarer.count / rows);
  const double table_mean = rarer.mean * (rarer.count / rows) * (other.count / columns);
  const double interaction = 1 / (4 * std::sqrt(rows * columns));
  double least = 1;
  for (const auto& [a, b] : staircase.corners()) {
    least = std::min(least, of_rows.At(a) + of_columns.At(b) - table_mean - interaction * a * b);
  }
  return std::max(0.0,
                  1 - (1 - least) / ((1 - 0.5 / rows) * (1 - 0.5 / columns)) - kRoundingMargin);
}

// With k = min(n, m), eps = exp(-l) and Phi(-z) = delta - 3 eps - 4 eps^2,
//
//   V = ((sd P + sqrt(l/8m))^2 + l/n) / n + ((sd Q + sqrt(l/8n))^2 + l/m) / m + 1/k^2,
//   lower end = U - z sqrt(V) - (1 + U (1 + z^2)) / 2k - (l + ln(2l + 1)/2) sqrt((2l + 1) / 8lnm).
double JointLowerEnd(const TableMoments& table, Delta delta) {
  const double n = table.positives.count;
  const double m = table.negatives.count;
  const double k = std::min(n, m);
  const double auc = table.positives.mean;
  const double allowed = std::min(delta.value(), 0.49);  // The proof needs z > 0.
  const double eps = allowed * std::min(0.1, 3 / std::pow(n * m, 0.25));
  const double l = -std::log(eps);
  const double z = -NormalQuantile(allowed - 3 * eps - 4 * eps * eps);
  const auto variance_from = [l](const PlacementMoments& own, double others) {
    const double deviation = std::sqrt(own.Central(2)) + std::sqrt(l / (8 * others));
    return (deviation * deviation + l / own.count) / own.count;
  };
  const double variance =
      variance_from(table.positives, m) + variance_from(table.negatives, n) + 1 / (k * k);
  const double remainder = (l + std::log(2 * l + 1) / 2) * std::sqrt((2 * l + 1) / (8 * l * n * m));
  return std::max(0.0, auc - z * std::sqrt(variance) - (1 + auc * (1 + z * z)) / (2 * k) -
                           remainder - kRoundingMargin);
}

}  // namespace rankbound
