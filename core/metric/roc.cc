#include "core/metric/roc.h"

#include <algorithm>
#include <array>
#include <cfloat>
#include <limits>

namespace rankbound {
namespace {

double TprBetween(const RocPoint& left, const RocPoint& right, double fpr) {
  return left.tpr + (right.tpr - left.tpr) * ((fpr - left.fpr) / (right.fpr - left.fpr));
}

size_t FirstPointBeyond(std::span<const RocPoint> curve, double fpr) {
  return std::partition_point(curve.begin(), curve.end(),
                              [fpr](const RocPoint& point) { return point.fpr <= fpr; }) -
         curve.begin();
}

}  // namespace

RocCurve RocOf(const Tally& tally) {
  const std::span<const ScoreGroup> groups = tally.groups();
  RocCurve curve;
  curve.reserve(groups.size() + 1);
  curve.push_back({0, 0, std::numeric_limits<double>::infinity()});
  double positives = 0;
  double negatives = 0;
  for (auto group = groups.rbegin(); group != groups.rend(); ++group) {
    positives += group->positives;
    negatives += group->negatives;
    curve.push_back({negatives, positives, group->score});
  }
  for (RocPoint& point : curve) {
    point.fpr /= negatives;
    point.tpr /= positives;
  }
  return curve;
}

RocCurve Thinned(std::span<const RocPoint> curve, size_t most) {
  if (curve.size() <= most) return {curve.begin(), curve.end()};
  // Both ends of the segment that passes each mark are kept, so that long ones keep their corners.
  const size_t marks = most / 2 - 1;
  const auto marks_passed = [marks](const RocPoint& point) {
    return std::min(marks, static_cast<size_t>((point.fpr + point.tpr) / 2 * (marks + 1)));
  };
  RocCurve kept = {curve.front()};
  for (size_t index = 1; index + 1 < curve.size(); ++index) {
    if (marks_passed(curve[index - 1]) != marks_passed(curve[index + 1])) {
      kept.push_back(curve[index]);
    }
  }
  kept.push_back(curve.back());
  return kept;
}

double PartialAuc(std::span<const RocPoint> curve, double low_fpr, double high_fpr) {
  double area = 0;
  for (size_t right = FirstPointBeyond(curve, low_fpr);
       right < curve.size() && curve[right - 1].fpr < high_fpr; ++right) {
    const double from = std::max(low_fpr, curve[right - 1].fpr);
    const double to = std::min(high_fpr, curve[right].fpr);
    if (to > from)
      area += (to - from) * TprBetween(curve[right - 1], curve[right], (from + to) / 2);
  }
  return area;
}

double StandardizedPartialAuc(double area, double low_fpr, double high_fpr) {
  const double chance_tpr = (low_fpr + high_fpr) / 2;
  return (1 + (area / (high_fpr - low_fpr) - chance_tpr) / (1 - chance_tpr)) / 2;
}

double TprAt(std::span<const RocPoint> curve, double fpr) {
  const size_t right = FirstPointBeyond(curve, fpr);
  return right == curve.size() ? 1 : TprBetween(curve[right - 1], curve[right], fpr);
}

RocPoint LastPointWithin(std::span<const RocPoint> curve, double fpr) {
  size_t index = FirstPointBeyond(curve, fpr) - 1;
  // Of the points with this true-positive rate, the first has the fewest false positives.
  while (index > 0 && curve[index - 1].tpr == curve[index].tpr) --index;
  return curve[index];
}

RocPoint KsPoint(std::span<const RocPoint> curve) {
  return *std::max_element(curve.begin(), curve.end(), [](const RocPoint& a, const RocPoint& b) {
    return a.tpr - a.fpr < b.tpr - b.fpr;
  });
}

double AveragePrecision(const Tally& tally) {
  return AveragePrecision(tally,
                          tally.positive_mass() / (tally.positive_mass() + tally.negative_mass()));
}

double AveragePrecision(const Tally& tally, double prevalence) {
  const double of_a_negative =
      (1 - prevalence) / prevalence * (tally.positive_mass() / tally.negative_mass());
  const auto [sum] = tally.Sums([of_a_negative](const Stretch& stretch) {
    // From the top of the stretch down, so that no small mass is the difference of large ones.
    double positives = stretch.positives_above;
    double rows = positives + stretch.negatives_above * of_a_negative;
    double own = 0;
    for (auto group = stretch.groups.rbegin(); group != stretch.groups.rend(); ++group) {
      positives += group->positives;
      rows += group->positives + group->negatives * of_a_negative;
      own += group->positives * (positives / std::max(rows, DBL_MIN));
    }
    return std::array{own};
  });
  return std::min(1.0, sum / tally.positive_mass());
}

}  // namespace rankbound
