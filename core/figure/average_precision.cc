#include "core/figure/average_precision.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "core/figure/cutoff.h"
#include "core/interval/delong.h"
#include "core/interval/precision_interval.h"

namespace rankbound {
namespace {

// The average precision, and its derivatives by the share of each class that a group has.
struct PrecisionSlopes {
  PrecisionSlopes(const Tally& tally, double prevalence) : by_group(tally.groups().size()) {
    const std::span<const ScoreGroup> groups = tally.groups();
    double tpr = 1;
    double fpr = 1;
    std::array<double, 2> through_lower_scores = {0, 0};
    for (size_t index = 0; index < groups.size(); ++index) {
      const double share = groups[index].positives / tally.positive_mass();
      const double precision = share > 0 ? PrecisionOf(std::max(tpr, share), fpr, prevalence) : 0;
      if (share > 0) {
        const double bend = share * precision * (1 - precision);
        through_lower_scores[1] += bend / std::max(tpr, share);
        if (fpr > 0) through_lower_scores[0] -= bend / fpr;
        value += share * precision;
        by_log_odds += bend;
      }
      by_group[index] = {through_lower_scores[0], precision + through_lower_scores[1]};
      tpr -= share;
      fpr = std::max(0.0, fpr - groups[index].negatives / tally.negative_mass());
    }
  }

  double value = 0;
  double by_log_odds = 0;  // Of the prevalence.
  std::vector<std::array<double, 2>> by_group;
};

// The delta method. A row's influence is its share of its class times its slope, less the class's
// mean slope if the prevalence is stated, and less only the part that leaves the odds free if not.
double PrecisionStandardError(const ScorerEstimate& scorer, std::optional<double> stated) {
  const RowDesign& design = scorer.design();
  const Tally& tally = scorer.tally();
  const PrecisionSlopes slopes(tally, stated.value_or(scorer.prevalence()));
  const double fixed_odds = stated ? slopes.by_log_odds : 0;
  const std::array centres = {-fixed_odds, slopes.value + fixed_odds};
  const std::array totals = {tally.negative_mass(), tally.positive_mass()};
  const std::span<const ScoreGroup> groups = tally.groups();
  const auto influence = [&](size_t group, bool positive) {
    return (slopes.by_group[group][positive] - centres[positive]) / totals[positive];
  };
  double variance = 0;
  if (design.is_plain()) {
    for (size_t group = 0; group < groups.size(); ++group) {
      variance += groups[group].positives * std::pow(influence(group, true), 2) +
                  groups[group].negatives * std::pow(influence(group, false), 2);
    }
    return std::sqrt(variance);
  }
  const Subjects* subjects = design.subjects;
  std::vector<double> by_unit(subjects != nullptr ? subjects->all().size() : design.labels.size());
  for (size_t row = 0; row < design.labels.size(); ++row) {
    const auto after = std::partition_point(
        groups.begin() + 1, groups.end(),
        [&](const auto& group) { return group.score <= scorer.scores()[row]; });
    by_unit[subjects != nullptr ? subjects->of_rows()[row] : row] +=
        design.masses()[row] * influence(after - groups.begin() - 1, design.labels[row] != 0);
  }
  for (const double of_unit : by_unit) variance += of_unit * of_unit;
  return std::sqrt(variance);
}

}  // namespace

Figure AveragePrecisionFigure(const ScorerEstimate& scorer,
                              std::optional<double> stated_prevalence) {
  const RowDesign& design = scorer.design();
  const double prevalence = stated_prevalence.value_or(scorer.prevalence());
  const double value = AveragePrecision(scorer.tally(), prevalence);
  // On the scale of log odds, which keeps it between 0 and 1.
  IntervalAt approximate = [&scorer, stated_prevalence, value](Delta delta, Sides sides) {
    const double error = PrecisionStandardError(scorer, stated_prevalence) / (value * (1 - value));
    const Interval odds =
        NormalInterval(std::log(value / (1 - value)), error, delta, sides, {-HUGE_VAL, HUGE_VAL});
    return Interval{1 / (1 + std::exp(-odds.lower)), 1 / (1 + std::exp(-odds.upper))};
  };
  if (value > 1 - 1e-12) approximate = nullptr;
  const IntervalAt guaranteed = [&scorer, prevalence](Delta delta, Sides sides) {
    return AveragePrecisionInterval(*scorer.sample(), prevalence, delta, sides);
  };
  Figure figure = FigureOfDesign(value, design, {kMeanPrecisionMethod, guaranteed},
                                 {"delta-method/1", approximate});
  AssumePrevalence(stated_prevalence, design, figure);
  return figure;
}

}  // namespace rankbound
