#include "core/figure/class_aucs.h"

#include <algorithm>
#include <cmath>

#include "core/base/delta.h"
#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/bound/dominance.h"
#include "core/bound/multi_stage_bound.h"
#include "core/interval/delong.h"
#include "core/sample/row_checks.h"
#include "core/sample/sort.h"

namespace rankbound {
namespace {

// The weight of each A(c, d), which add up to 1.
class PairWeights {
 public:
  PairWeights(std::span<const uint8_t> classes, size_t class_count, ClassAverage average)
      : counts_(class_count), rows_(classes.size()), average_(average) {
    for (const uint8_t of_row : classes) ++counts_[of_row];
  }

  std::span<const double> counts() const { return counts_; }

  double operator()(size_t c, size_t d) const {
    if (c == d) return 0;
    const auto size = static_cast<double>(counts_.size());
    return average_ == ClassAverage::kOneAgainstOne ? 1 / (size * (size - 1))
                                                    : counts_[d] / (rows_ - counts_[c]) / size;
  }

 private:
  std::vector<double> counts_;
  double rows_;
  ClassAverage average_;
};

// For each row, the weighted sum of its outcomes against the rows of all other classes, where a row
// of class d counts as one of n_d + `border`. When `mirrored`, outcomes are turned round.
struct ClassPlacements {
  double border = 0;
  bool mirrored = false;
  std::vector<double> sums;
};

void AddPlacementsUnder(size_t c, std::span<const double> scores, std::span<const uint32_t> order,
                        std::span<const uint8_t> classes, const PairWeights& weights,
                        ClassPlacements& placements) {
  const std::span<const double> counts = weights.counts();
  std::vector<double> against_c(counts.size());  // What a row of d adds to a row of c.
  double of_all_others = 0;
  for (size_t d = 0; d < counts.size(); ++d) {
    against_c[d] = weights(c, d) / (counts[d] + placements.border);
    of_all_others += against_c[d] * counts[d];
  }
  double others_below = 0;
  double own_below = 0;
  for (size_t begin = 0, end = 0; begin < order.size(); begin = end) {
    double others_level = 0;
    double own_level = 0;
    for (; end < order.size() && scores[order[end]] == scores[order[begin]]; ++end) {
      others_level += against_c[classes[order[end]]];
      own_level += classes[order[end]] == c;
    }
    const double beaten = others_below + others_level / 2;
    const double own_under = own_below + own_level / 2;
    const double of_own_row = placements.mirrored ? of_all_others - beaten : beaten;
    const double of_other_row =
        (placements.mirrored ? own_under : counts[c] - own_under) / (counts[c] + placements.border);
    for (size_t place = begin; place < end; ++place) {
      const size_t d = classes[order[place]];
      placements.sums[order[place]] += d == c ? of_own_row : weights(c, d) * of_other_row;
    }
    others_below += others_level;
    own_below += own_level;
  }
}

std::vector<ClassStage> StagesOf(const ClassPlacements& placements,
                                 std::span<const uint8_t> classes, const PairWeights& weights) {
  const std::span<const double> counts = weights.counts();
  std::vector<ClassStage> stages(counts.size());
  for (size_t c = 0; c < counts.size(); ++c) {
    stages[c].placements.count = counts[c];
    for (size_t d = 0; d < counts.size(); ++d) stages[c].weight += weights(c, d) + weights(d, c);
  }
  const auto placement = [&](size_t row) {
    return std::clamp(placements.sums[row] / stages[classes[row]].weight, 0.0, 1.0);
  };
  std::vector<long double> totals(counts.size());
  for (size_t row = 0; row < classes.size(); ++row) totals[classes[row]] += placement(row);
  for (size_t c = 0; c < counts.size(); ++c) {
    stages[c].placements.mean = static_cast<double>(totals[c] / counts[c]);
  }
  for (size_t row = 0; row < classes.size(); ++row) {
    stages[classes[row]].placements.Add(placement(row), 1);
  }
  return stages;
}

// Every pair is counted once for each of its two rows. The variance is DeLong's, class by class.
Figure WithoutItsGuarantee(std::span<const ClassStage> stages, Guarantee promise) {
  Figure figure;
  double variance = 0;
  for (const auto& [weight, placements] : stages) {
    figure.value += weight * placements.mean / 2;
    variance += weight * weight * placements.Central(2) / (placements.count - 1);
  }
  figure.value = std::min(figure.value, 1.0);
  constexpr double kRoundingNoise = 1e-25;
  if (!(variance > kRoundingNoise)) return figure;
  promise.method = "multiclass-delong/1";
  const auto interval = [value = figure.value, variance](Delta delta, Sides sides) {
    return NormalInterval(value, std::sqrt(variance), delta, sides);
  };
  figure.approximate = Approximating(std::move(promise), interval, std::sqrt(variance));
  return figure;
}

}  // namespace

absl::StatusOr<Figure> AucOfClasses(std::span<const std::vector<double>> scores,
                                    std::span<const uint8_t> classes, ClassAverage average,
                                    Work& work) {
  const PairWeights weights(classes, scores.size(), average);
  const double fewest = *std::min_element(weights.counts().begin(), weights.counts().end());
  // With fewer rows in a class, dominance is the narrower at AUCs of 0.9 and more.
  constexpr double kFewestRowsForStages = 300;
  std::vector<ClassPlacements> tables = {{.border = 0}};
  if (fewest >= kFewestRowsForStages) {
    tables.insert(tables.end(), {{.border = 1}, {.border = 1, .mirrored = true}});
  }
  RB_ASSIGN_OR_RETURN(const Work::Lease lease,
                      work.Borrow(classes.size() * (tables.size() * sizeof(double) +
                                                    sizeof(uint64_t) + sizeof(uint32_t)),
                                  "the classes"));
  for (ClassPlacements& table : tables) table.sums.resize(classes.size());
  for (size_t c = 0; c < scores.size(); ++c) {
    RB_RETURN_IF_ERROR(work.Check());
    RB_RETURN_IF_ERROR(CheckScores(scores[c]));
    const std::vector<uint32_t> order = AscendingOrder(scores[c]);
    ParallelFor(tables.size(), [&](size_t table) {
      AddPlacementsUnder(c, scores[c], order, classes, weights, tables[table]);
    });
  }

  Guarantee promise;
  promise.Assume({assumption::kRows, assumption::kScorerFixed});
  if (average == ClassAverage::kOneAgainstRest) promise.Assume({assumption::kClassSharesOfSample});
  Figure figure = WithoutItsGuarantee(StagesOf(tables[0], classes, weights), promise);
  if (tables.size() == 1) {
    promise.method = "multiclass-dominance/1";
    figure.guaranteed =
        Promising(promise, [value = figure.value, fewest](Delta delta, Sides sides) {
          return DominanceInterval(value, static_cast<int64_t>(fewest), delta, sides);
        });
    return figure;
  }
  promise.method = "multi-stage/1";
  const std::array stages = {StagesOf(tables[1], classes, weights),
                             StagesOf(tables[2], classes, weights)};
  figure.guaranteed = Promising(promise, [stages](Delta delta, Sides sides) {
    return FromLowerEnds(delta, sides, [&](bool mirrored, Delta each) {
      return MultiStageLowerEnd(stages[mirrored], each);
    });
  });
  return figure;
}

}  // namespace rankbound
