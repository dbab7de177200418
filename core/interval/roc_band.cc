#include "core/interval/roc_band.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/base/parallel.h"
#include "core/bound/pair_of_samples.h"
#include "core/bound/rate_slack.h"

namespace rankbound {
namespace {

// Points of the curve, closer together near its ends, where the band is narrow.
RocCurve PointsAlong(std::span<const RocPoint> curve, int steps) {
  const auto distance = [](const RocPoint& point) { return point.fpr + point.tpr; };
  RocCurve points = {curve.front()};
  size_t right = 1;
  for (int step = 1; step < steps; ++step) {
    const double goal = 1 - std::cos(std::numbers::pi * step / steps);
    while (right + 1 < curve.size() && distance(curve[right]) < goal) ++right;
    const RocPoint& from = curve[right - 1];
    const RocPoint& to = curve[right];
    const double share = (goal - distance(from)) / (distance(to) - distance(from));
    points.push_back({std::lerp(from.fpr, to.fpr, share), std::lerp(from.tpr, to.tpr, share)});
  }
  points.push_back(curve.back());
  return points;
}

// The lowest curve that passes at or above all `corners`, or the highest at or below them.
RocCurve Staircase(std::span<const RocPoint> corners, bool lowest) {
  RocCurve stairs = {{0, 0}};
  const auto step_to = [&](RocPoint corner) {
    const RocPoint last = stairs.back();
    corner = {std::max(corner.fpr, last.fpr), std::max(corner.tpr, last.tpr)};
    if (corner.fpr > last.fpr && corner.tpr > last.tpr) {
      stairs.push_back(lowest ? RocPoint{corner.fpr, last.tpr} : RocPoint{last.fpr, corner.tpr});
    }
    if (corner.fpr > last.fpr || corner.tpr > last.tpr) stairs.push_back(corner);
  };
  for (const RocPoint& corner : corners) step_to(corner);
  step_to({1, 1});
  return stairs;
}

// The staircase below all `edges`, or above them all, with about as many steps as each of them has.
RocCurve Envelope(std::span<const RocCurve> edges, bool lowest) {
  std::vector<double> rates;
  for (const RocCurve& edge : edges) {
    for (const RocPoint& point : edge) rates.push_back(point.fpr);
  }
  std::sort(rates.begin(), rates.end());
  RocCurve corners;
  for (size_t index = 0; index < rates.size(); index += 2 * edges.size()) {
    RocPoint corner{rates[index], lowest ? 1.0 : 0.0};
    for (const RocCurve& edge : edges) {
      // An upper corner limits the curve to its left.
      corner.tpr = lowest ? std::min(corner.tpr, TprAt(edge, corner.fpr))
                          : std::max(corner.tpr, TprAt(edge, std::nextafter(corner.fpr, 0)));
    }
    corners.push_back(corner);
  }
  return Staircase(corners, lowest);
}

}  // namespace

// The true curve passes at or above (highest FPR, lowest TPR) for every point of the sample's, and
// at or below the opposite corner. See "The ROC band" in docs/sample-bounds.md.
RocBand BandAround(std::span<const RocPoint> curve, RateSlack positives, RateSlack negatives,
                   int steps) {
  RocCurve low = PointsAlong(curve, steps);
  RocCurve high = low;
  ParallelRanges(low.size(), 1024, [&](size_t begin, size_t end) {
    for (size_t index = begin; index < end; ++index) {
      const RocPoint point = low[index];
      low[index] = {HighestRate(point.fpr, negatives), LowestRate(point.tpr, positives)};
      high[index] = {LowestRate(point.fpr, negatives), HighestRate(point.tpr, positives)};
    }
  });
  return {Staircase(low, /*lowest=*/true), Staircase(high, /*lowest=*/false)};
}

RocBand GuaranteedBand(const ScoreSample& sample, std::span<const RocPoint> curve, Delta delta,
                       int steps) {
  if (steps == 0) {
    steps = static_cast<int>(std::clamp(60 * std::sqrt(sample.rarer_count()), 1000.0, 30'000.0));
  }
  // Each edge rests on one side of each class, and the classes are independent.
  const PairOfSamples classes{.are_independent = true,
                              .first_size = sample.positive_mass(),
                              .second_size = sample.negative_mass(),
                              .steps = 10,
                              .shape = 2};
  RocBand band;
  for (const DeltaPair& pair : classes.Divisions(delta.Split(2))) {
    RocBand own = BandAround(curve, SlackOfClass(sample.positive_mass(), pair.first),
                             SlackOfClass(sample.negative_mass(), pair.second), steps);
    band.tighter_lower.push_back(std::move(own.lower));
    band.tighter_upper.push_back(std::move(own.upper));
  }
  band.lower = Envelope(band.tighter_lower, /*lowest=*/true);
  band.upper = Envelope(band.tighter_upper, /*lowest=*/false);
  return band;
}

Guarantee BandGuarantee(Delta delta) {
  return FiniteSampleGuarantee("roc-band/2", delta, Sides::kBoth,
                               {assumption::kRows, assumption::kScorerFixed});
}

}  // namespace rankbound
