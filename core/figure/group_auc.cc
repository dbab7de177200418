#include "core/figure/group_auc.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/delta.h"
#include "core/base/status.h"
#include "core/bound/mean_floor.h"
#include "core/interval/delong.h"
#include "core/sample/row_checks.h"
#include "core/sample/sort.h"

namespace rankbound {
namespace {

// One group's pairs so far, as its rows come from the lowest score up.
struct RunningAuc {
  void Add(double score, bool positive, double mass) {
    if (score != level_score) {
      negatives_below += level_negatives;
      level_score = score;
      level_positives = level_negatives = 0;
    }
    wins += mass * (positive ? negatives_below + level_negatives / 2 : level_positives / 2);
    (positive ? level_positives : level_negatives) += mass;
    if (positive) positives += mass;
  }

  double wins = 0;
  double positives = 0;
  double negatives_below = 0;
  double level_score = 0;
  double level_positives = 0;
  double level_negatives = 0;
};

}  // namespace

absl::StatusOr<std::vector<double>> AucsWithinGroups(std::span<const double> scores,
                                                     std::span<const uint8_t> labels,
                                                     std::span<const double> masses,
                                                     const Subjects& groups, Work& work) {
  RB_RETURN_IF_ERROR(CheckScores(scores));
  RB_ASSIGN_OR_RETURN(const Work::Lease lease,
                      work.Borrow(scores.size() * (sizeof(uint64_t) + sizeof(uint32_t)) +
                                      groups.all().size() * (sizeof(RunningAuc) + sizeof(double)),
                                  "the groups"));
  std::vector<RunningAuc> running(groups.all().size());
  for (const uint32_t row : AscendingOrder(scores)) {
    running[groups.of_rows()[row]].Add(scores[row], labels[row] != 0,
                                       masses.empty() ? 1 : masses[row]);
  }
  RB_RETURN_IF_ERROR(work.Check());
  std::vector<double> aucs;
  for (const RunningAuc& group : running) {
    const double negatives = group.negatives_below + group.level_negatives;
    if (group.positives == 0 || negatives == 0) continue;
    aucs.push_back(std::min(1.0, group.wins / group.positives / negatives));
  }
  return aucs;
}

Figure MeanOverGroups(std::span<const double> values, Interval range) {
  const auto count = static_cast<double>(values.size());
  const double mean = std::reduce(values.begin(), values.end()) / count;
  const auto to_unit = [range](double value) { return (value - range.lower) / range.width(); };
  PlacementMoments moments{.count = count, .mean = to_unit(mean)};
  for (const double value : values) moments.Add(to_unit(value), 1);

  Guarantee promise{.method = "gaffke-mean/1"};
  promise.Assume({assumption::kGroups, assumption::kScorerFixed});
  Figure figure{.value = mean};
  figure.guaranteed = Promising(promise, [moments, range](Delta delta, Sides sides) {
    const Interval unit = FromLowerEnds(delta, sides, [&](bool mirrored, Delta each) {
      return std::max(0.0, MeanLowerEnd(mirrored ? moments.Mirrored() : moments, each));
    });
    return Interval{std::lerp(range.lower, range.upper, unit.lower),
                    std::lerp(range.lower, range.upper, unit.upper)};
  });
  if (moments.least == moments.most) return figure;
  const double error = range.width() * std::sqrt(moments.Central(2) / (count - 1));
  promise.method = "normal-mean/1";
  figure.approximate = Approximating(
      promise,
      [=](Delta delta, Sides sides) { return NormalInterval(mean, error, delta, sides, range); },
      error);
  return figure;
}

}  // namespace rankbound
