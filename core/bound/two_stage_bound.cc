#include "core/bound/two_stage_bound.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <functional>

#include "core/base/distributions.h"
#include "core/base/mutex.h"
#include "core/base/random.h"
#include "core/base/search.h"
#include "core/bound/mean_floor.h"

namespace rankbound {
namespace {

// The corners lie on a^p + (N/M)^(1 - p/2) b^p = R, for the least R that meets the condition. Any
// shape p is valid. The usual one suits classes whose placements vary about equally.
std::vector<NormalStaircase::Corner> CornersFor(double positives, double negatives, Delta delta,
                                                int step_count, double shape) {
  std::vector<NormalStaircase::Corner> corners;
  const double size_ratio =
      (std::min(positives, negatives) + 1) / (std::max(positives, negatives) + 1);
  const double weight_of_b = std::pow(size_ratio, 1 - shape / 2);
  const double last_b = std::sqrt(2 * (std::log(100) - std::log(delta.value())));
  struct Step {
    double b;
    double cost;  // Its part of R.
    double tail;  // Phi(-b).
  };
  std::vector<Step> steps;
  steps.reserve(step_count + 1);
  for (int step = 0; step <= step_count; ++step) {
    const double b = last_b * step / step_count;
    steps.push_back({b, weight_of_b * std::pow(b, shape), NormalCdf(-b)});
  }
  // Lays a corner on every `stride`th step, and returns ln(allowed miss / miss).
  const auto lay_corners = [&](size_t stride, double radius) {
    corners.clear();
    double miss = 0;
    double tail_before = 1;
    for (size_t index = 0; index < steps.size() && steps[index].cost <= radius; index += stride) {
      const Step& step = steps[index];
      corners.push_back({std::pow(radius - step.cost, 1 / shape), step.b});
      miss += (tail_before - step.tail) * NormalCdf(-corners.back().a);
      tail_before = step.tail;
    }
    return std::log(delta.value() * (1 - 1e-10) / (miss + tail_before));
  };
  const Probe smallest{0, lay_corners(1, 0)};
  if (smallest.excess >= 0) return corners;
  const double ample = 2 * std::pow(last_b, shape);
  const auto least_radius = [&](size_t stride, double tolerance) {
    const auto excess = std::bind_front(lay_corners, stride);
    return LastWithExcess({ample, excess(ample)}, smallest, excess, tolerance);
  };
  // On small samples this search is most of the work. From a coarse staircase, a few secant steps
  // mostly settle it.
  constexpr size_t kCoarse = 16;
  constexpr double kSpare = 1e-6;
  if (steps.size() > kCoarse * kCoarse) {
    double radius = least_radius(kCoarse, 1e-2);
    double slope = (lay_corners(kCoarse, 1.05 * radius) - lay_corners(kCoarse, 0.9 * radius)) /
                   (0.15 * radius);
    Probe before;
    for (int round = 0; round < 6 && radius > 0 && slope > 0; ++round) {
      const Probe now{radius, lay_corners(1, radius)};
      if (now.excess >= 0 && now.excess <= 2 * kSpare) return corners;
      if (round > 0) slope = (now.excess - before.excess) / (now.at - before.at);
      radius -= (now.excess - kSpare) / slope;
      before = now;
    }
  }
  lay_corners(1, least_radius(1, 1e-7));
  return corners;
}

}  // namespace

NormalStaircase::NormalStaircase(double positives, double negatives, Delta delta, int step_count,
                                 double shape)
    : corners_(CornersFor(positives, negatives, delta, step_count, shape)) {
  for (const auto& [a, b] : corners_) {
    losses_of_a_.push_back(MeanFloor::Loss(a, std::min(positives, negatives) + 1));
    losses_of_b_.push_back(MeanFloor::Loss(b, std::max(positives, negatives) + 1));
  }
}

std::shared_ptr<const NormalStaircase> NormalStaircase::Usual(double positives, double negatives,
                                                              Delta delta) {
  using Key = std::array<double, 3>;
  struct Slot {
    Mutex mutex;
    Key key ABSL_GUARDED_BY(mutex) = {};
    std::shared_ptr<const NormalStaircase> staircase ABSL_GUARDED_BY(mutex);
  };
  static auto& slots = *new std::array<Slot, 256>;
  const Key key = {std::min(positives, negatives), std::max(positives, negatives), delta.value()};
  Slot& slot =
      slots[(static_cast<uint64_t>(key[0]) +
             Mix64(std::bit_cast<uint64_t>(key[2]) + static_cast<uint64_t>(key[0] + key[1]))) %
            slots.size()];
  // Nobody waits for a slot: after a fork, whoever holds it may be gone.
  if (!slot.mutex.try_lock()) return std::make_shared<NormalStaircase>(positives, negatives, delta);
  const MutexLock lock(slot.mutex, std::adopt_lock);
  if (slot.key != key)
    slot.staircase = std::make_shared<NormalStaircase>(positives, negatives, delta);
  slot.key = key;
  return slot.staircase;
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
  const std::span<const NormalStaircase::Corner> corners = staircase.corners();
  std::vector<double> at_a(corners.size());
  std::vector<double> at_b(corners.size());
  of_rows.AtEach(staircase.losses_of_a(), at_a);
  of_columns.AtEach(staircase.losses_of_b(), at_b);
  double least = 1;
  for (size_t k = 0; k < corners.size(); ++k) {
    least =
        std::min(least, at_a[k] + at_b[k] - table_mean - interaction * corners[k].a * corners[k].b);
  }
  return std::max(0.0,
                  1 - (1 - least) / ((1 - 0.5 / rows) * (1 - 0.5 / columns)) - kMarginForRounding);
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
                           remainder - kMarginForRounding);
}

}  // namespace rankbound
