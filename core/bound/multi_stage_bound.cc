#include "core/bound/multi_stage_bound.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/base/distributions.h"
#include "core/base/search.h"
#include "core/bound/mean_floor.h"

namespace rankbound {

// With chance C(count, j) / 2^count, j of them are positive, and the sum is chi-squared.
double SquaredRadius(int count, Delta delta) {
  const auto is_large_enough = [&](double squared) {
    double chance = 0;
    double of_j = std::ldexp(1, -count);
    for (int j = 1; j <= count; ++j) {
      of_j *= static_cast<double>(count - j + 1) / j;
      chance += of_j * ChiSquaredTail(j, squared);
    }
    return chance <= delta.value() * (1 - 1e-10);
  };
  return LastRuledOut(2 * count - 4 * std::log(delta.value()), 0, is_large_enough, 40);
}

// With rho a class's weight, N its count plus one and P its placements with an added 0,
//
//   loss(z) = rho (mean P - F(P, z) + z^2 / 8N),
//   lower end = sum of rho (mean P / 2 - 1 / 2N) - the largest sum of loss(z) with |z| <= R.
//
// For any price mu, that largest sum is at most mu R^2 + the sum of max(loss(z) - mu z^2).
double MultiStageLowerEnd(std::span<const ClassStage> stages, Delta delta) {
  constexpr int kSteps = 1024;
  const double squared_radius = SquaredRadius(static_cast<int>(stages.size()), delta);
  const double step_size = std::sqrt(squared_radius) / kSteps;
  double centre = 0;
  double largest_loss = 0;
  std::vector<std::vector<double>> losses;
  for (const auto& [weight, placements] : stages) {
    const double length = placements.count + 1;
    const double mean = placements.mean * placements.count / length;
    centre += weight * (mean / 2 - 0.5 / length);
    const MeanFloor floor(placements, 1);
    std::vector<double>& loss = losses.emplace_back();
    for (int step = 1; step <= kSteps; ++step) {
      const double z = step * step_size;
      loss.push_back(weight * (mean - floor.At(z) + z * z / (8 * length)));
    }
    largest_loss += loss.back();
  }
  const double largest_price = largest_loss / squared_radius;
  for (int rung = 0; rung < 100; ++rung) {
    const double price = largest_price * std::pow(0.95, rung);
    double loss_at_this_price = price * squared_radius;
    for (const std::vector<double>& loss : losses) {
      double best = -HUGE_VAL;  // Each step has the loss at its top and the price at its foot.
      for (int step = 0; step < kSteps; ++step) {
        best = std::max(best, loss[step] - price * std::pow(step * step_size, 2));
      }
      loss_at_this_price += best;
    }
    largest_loss = std::min(largest_loss, loss_at_this_price);
  }
  return std::max(0.0, centre - largest_loss - kMarginForRounding);
}

}  // namespace rankbound
