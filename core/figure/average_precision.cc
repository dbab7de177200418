#include "core/figure/average_precision.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/bound/rate_slack.h"
#include "core/figure/class_rates.h"
#include "core/figure/cutoff.h"
#include "core/interval/delong.h"

namespace rankbound {
namespace {

// A range of thresholds, with what the band says of the true rates at any of them.
struct ThresholdCell {
  Interval tpr;
  Interval fpr;
  double least_tpr_above;  // Of the rows strictly above the threshold.
};

// Covers all thresholds, from the highest down. A score that many positives share is a cell of its
// own, so that the bound closes in on rating grades too.
std::vector<ThresholdCell> CellsOf(const ScoreSample& sample, Delta delta) {
  const RateSlack positives = SlackOfClass(sample.positive_mass(), delta.Split(4));
  const RateSlack negatives = SlackOfClass(sample.negative_mass(), delta.Split(4));
  std::vector<ThresholdCell> cells;
  const auto add = [&](const RocPoint& from, const RocPoint& to, const RocPoint& above) {
    cells.push_back({{LowestRate(from.tpr, positives), HighestRate(to.tpr, positives)},
                     {LowestRate(from.fpr, negatives), HighestRate(to.fpr, negatives)},
                     LowestRate(above.tpr, positives)});
  };
  const double tpr_step = positives.distance / 20;
  const auto are_far = [&](const RocPoint& from, const RocPoint& to) {
    return to.tpr - from.tpr > tpr_step || to.fpr > from.fpr * (1 + 4 * tpr_step);
  };
  const RocCurve curve = RocOf(sample);
  size_t start = 0;
  for (size_t index = 1; index < curve.size(); ++index) {
    if (!are_far(curve[start], curve[index])) continue;
    add(curve[start], curve[index - 1], curve[start]);
    const bool is_one_score = curve[index].tpr > curve[index - 1].tpr;
    add(curve[is_one_score ? index : index - 1], curve[index], curve[index - 1]);
    start = index;
  }
  add(curve[start], curve.back(), curve[start]);
  return cells;
}

// The true value is the integral over u of the precision at the positives' upper u-quantile t,
// where tpr(t) >= u >= tpr(above t). Each step of u takes its worst, or best, cell that allows
// this.
double PrecisionIntegral(std::span<const ThresholdCell> cells, double prevalence, bool is_upper) {
  const size_t steps = std::max<size_t>(cells.size(), 1000);
  double sum = 0;
  size_t first = 0;
  for (size_t step = 0; step < steps; ++step) {
    const Interval u{static_cast<double>(step) / steps, static_cast<double>(step + 1) / steps};
    while (cells[first].tpr.upper < u.lower) ++first;
    double end = is_upper ? 0 : 1;
    for (size_t at = first; at < cells.size() && cells[at].least_tpr_above <= u.upper; ++at) {
      const ThresholdCell& cell = cells[at];
      const double precision =
          is_upper ? PrecisionOf(cell.tpr.upper, cell.fpr.lower, prevalence)
                   : PrecisionOf(std::max(u.lower, cell.tpr.lower), cell.fpr.upper, prevalence);
      end = is_upper ? std::max(end, precision) : std::min(end, precision);
    }
    sum += end;
  }
  return sum / steps;
}

Interval GuaranteedAveragePrecision(const ScorerEstimate& scorer, std::optional<double> stated,
                                    Delta delta, Sides sides) {
  constexpr double kShareOfPrevalence = 0.2;
  const Interval pis = stated ? Interval{*stated, *stated}
                              : ShareSample::OfPositives(scorer.design())
                                    .Guaranteed(delta.Share(kShareOfPrevalence), sides);
  const std::vector<ThresholdCell> cells =
      CellsOf(*scorer.sample(), stated ? delta : delta.Share(1 - kShareOfPrevalence));
  return {sides == Sides::kUpper ? 0 : PrecisionIntegral(cells, pis.lower, false),
          sides == Sides::kLower ? 1 : PrecisionIntegral(cells, pis.upper, true)};
}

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
  const double value =
      AveragePrecision(scorer.tally(), stated_prevalence.value_or(scorer.prevalence()));
  // On the scale of log odds, which keeps it between 0 and 1.
  IntervalAt approximate = [&scorer, stated_prevalence, value](Delta delta, Sides sides) {
    const double error = PrecisionStandardError(scorer, stated_prevalence) / (value * (1 - value));
    const Interval odds =
        NormalInterval(std::log(value / (1 - value)), error, delta, sides, {-HUGE_VAL, HUGE_VAL});
    return Interval{1 / (1 + std::exp(-odds.lower)), 1 / (1 + std::exp(-odds.upper))};
  };
  if (value > 1 - 1e-12) approximate = nullptr;
  Figure figure = FigureOfDesign(
      value, design,
      {"precision-band/1",
       std::bind_front(GuaranteedAveragePrecision, std::cref(scorer), stated_prevalence)},
      {"delta-method/1", approximate});
  AssumePrevalence(stated_prevalence, design, figure);
  return figure;
}

}  // namespace rankbound
