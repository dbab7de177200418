#include "core/interval/sample_size.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/distributions.h"
#include "core/base/search.h"
#include "core/base/status.h"
#include "core/bound/unit_bet.h"
#include "core/bound/unit_cut.h"
#include "core/interval/guaranteed.h"
#include "core/interval/paired_bet.h"
#include "core/metric/auc.h"

namespace rankbound {
namespace {

// If each row is a subject of its own, and the two halves are alike.
double LowerEndForSubjects(const ScoreSample& sample, Delta delta) {
  UnitSide half{.by_scorer = {{}}};
  const auto add = [&half](std::vector<OutcomeTable::Entry>& entries, double score, double rows) {
    if (rows == 0) return;
    entries.push_back({score, static_cast<uint32_t>(half.copies.size())});
    half.copies.push_back(rows / 2);
  };
  for (const ScoreGroup& group : sample.groups()) {
    add(half.by_scorer[0].positives, group.score, group.positives);
    add(half.by_scorer[0].negatives, group.score, group.negatives);
  }
  const UnitCut cut(half, half);
  const UnitFactors* const only[] = {&cut};
  Work work;
  return UnitBetLowerEnd(
      only, UnitStakes::ForSubjects(sample.positive_mass() + sample.negative_mass(), false, delta),
      Auc(sample), /*mirrored=*/false, work);
}

// The sample AUC that is exceeded with chance `power`. Its logit is close to normal, and its
// variance is (theta (1 - theta) + (n + m - 2) spread) / nm.
double UnluckyAuc(double auc, double power, SampleSize size) {
  const auto n = static_cast<double>(size.positives);
  const auto m = static_cast<double>(size.negatives);
  const double pair_spread = auc * (1 - auc);
  const double variance = (pair_spread + (n + m - 2) * PlacementSpread({auc})) / (n * m);
  const double logit =
      std::log(auc / (1 - auc)) - NormalQuantile(power) * std::sqrt(variance) / pair_spread;
  return std::clamp(1 / (1 + std::exp(-logit)), 1e-12, 1 - 1e-12);
}

bool PassesItsGate(const SampleSizeQuestion& question, SampleSize size, Delta delta) {
  const double unlucky = UnluckyAuc(question.expected_auc, question.power, size);
  const ScoreSample sample = TypicalSample(unlucky, size);
  const double reach =
      Auc(sample) - (question.by_subjects
                         ? LowerEndForSubjects(sample, delta)
                         : GuaranteedInterval(sample, delta, Sides::kLower).interval.lower);
  return unlucky - reach >= question.at_least;
}

// One scorer gets to another PlacementSpread by its AUC, and two by their correlation.
BinormalScorers WithSpread(BinormalScorers scorers, double spread) {
  const bool are_two = scorers.other_auc.has_value();
  double& moved = are_two ? scorers.correlation : scorers.auc;
  const auto is_wider = [&](double value) {
    moved = value;
    return PlacementSpread(scorers) >= spread;
  };
  moved = LastRuledOut(are_two ? -1 : 0.5, 1, is_wider, /*halvings=*/30);
  return scorers;
}

// Scorers whose typical sample shows the spread that a real one does when its estimate is
// `deviations` too high, on a logarithmic scale. A typical sample lacks the far tails, so a second
// step makes up for what it falls short.
BinormalScorers WithSpreadOff(const BinormalScorers& expected, SampleSize size, SamplingNoise noise,
                              double deviations) {
  const double scale = std::sqrt(std::log1p(noise.of_spread * noise.of_spread));
  const double spread = noise.mean_spread * std::exp(scale * (deviations - scale / 2));
  const BinormalScorers first = WithSpread(expected, spread);
  const std::optional<double> shown = SpreadOfTypicalSample(first, size);
  return shown ? WithSpread(expected, spread * spread / *shown) : first;
}

bool ReachesItsWidth(const SampleSizeQuestion& question, double width, SampleSize size,
                     Delta delta) {
  const BinormalScorers expected{question.expected_auc};
  const BinormalScorers unlucky = WithSpreadOff(expected, size, SamplingNoiseOf(expected, size),
                                                NormalQuantile(question.power));
  const ScoreSample sample = TypicalSample(unlucky.auc, size);
  return GuaranteedInterval(sample, delta, Sides::kBoth).interval.width() <= width;
}

// The guaranteed interval for the difference on a typical sample, less that sample's difference.
Interval ReachOfDifference(const BinormalScorers& scorers, SampleSize size, Delta delta,
                           Sides sides) {
  const TypicalPairs rows(scorers, size);
  Work work;
  const auto auc_of = [&](std::span<const double> scores) {
    return Auc(*ScoreSample::FromCounts(scores, rows.labels, rows.counts, work));
  };
  const double difference = auc_of(rows.scores) - auc_of(rows.other_scores);
  // A comparison places its bet for the two-sided interval, whether or not it has a gate.
  const Interval ends =
      PairedBet::Place(rows.scores, rows.other_scores, rows.design(), delta.Split(2), work)
          ->Difference(delta, sides)
          .interval;
  return {ends.lower - difference, ends.upper - difference};
}

bool SettlesItsComparison(const SampleSizeQuestion& question, const PlannedRival& rival,
                          SampleSize size, Delta delta) {
  const BinormalScorers expected{question.expected_auc, rival.auc, rival.correlation};
  const SamplingNoise noise = SamplingNoiseOf(expected, size);
  const double z = NormalQuantile(question.power);
  if (question.width) {
    return ReachOfDifference(WithSpreadOff(expected, size, noise, z), size, delta, Sides::kBoth)
               .width() <= *question.width;
  }
  const double unlucky = question.expected_auc - rival.auc - z * noise.of_lead;
  const BinormalScorers seen = WithSpreadOff(expected, size, noise, -z * noise.correlation);
  return unlucky + ReachOfDifference(seen, size, delta, Sides::kLower).lower >= -rival.margin;
}

absl::Status CheckBetween(std::string_view name, double value, double lowest) {
  if (value > lowest && value < 1) return absl::OkStatus();
  return InvalidArgument("`{}` must be strictly between {} and 1, but is {}", name, lowest, value);
}

absl::Status CheckRival(const SampleSizeQuestion& question, const PlannedRival& rival) {
  RB_RETURN_IF_ERROR(CheckBetween("other_auc", rival.auc, 0));
  RB_RETURN_IF_ERROR(CheckBetween("correlation", rival.correlation, -1));
  if (!(rival.margin >= 0 && rival.margin < 1)) {
    return InvalidArgument("`margin` must be at least 0 and below 1, but is {}", rival.margin);
  }
  // Decimals that cancel on paper may leave a rounding error.
  if (question.width || question.expected_auc - rival.auc + rival.margin > 1e-15) {
    return absl::OkStatus();
  }
  return InvalidArgument(
      "no sample can be expected to pass when the true AUCs are {} and {}; `auc` must be above "
      "`other_auc`, or less than `margin` below it",
      question.expected_auc, rival.auc);
}

absl::Status CheckQuestion(const SampleSizeQuestion& question) {
  RB_RETURN_IF_ERROR(CheckBetween("auc", question.expected_auc, 0));
  RB_RETURN_IF_ERROR(CheckBetween("prevalence", question.prevalence, 0));
  RB_RETURN_IF_ERROR(CheckBetween("power", question.power, 0));
  if (question.width) RB_RETURN_IF_ERROR(CheckBetween("width", *question.width, 0));
  if (question.rival) return CheckRival(question, *question.rival);
  if (question.width) return absl::OkStatus();
  RB_RETURN_IF_ERROR(CheckBetween("at_least", question.at_least, 0));
  if (question.expected_auc <= question.at_least) {
    return InvalidArgument(
        "no sample can be expected to show an AUC of at least {} when the true AUC is {}; the "
        "expected AUC must be the higher",
        question.at_least, question.expected_auc);
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<SampleSize> PlanSampleSize(const SampleSizeQuestion& question, Delta delta) {
  RB_RETURN_IF_ERROR(CheckQuestion(question));
  const double rarer_share = std::min(question.prevalence, 1 - question.prevalence);
  const auto size_with = [&](int64_t rarer) {
    const int64_t other = std::llround(static_cast<double>(rarer) * (1 / rarer_share - 1));
    return question.prevalence <= 0.5 ? SampleSize{rarer, other} : SampleSize{other, rarer};
  };
  const auto suffices = [&](int64_t rarer) {
    const SampleSize size = size_with(rarer);
    if (question.rival) return SettlesItsComparison(question, *question.rival, size, delta);
    return question.width ? ReachesItsWidth(question, *question.width, size, delta)
                          : PassesItsGate(question, size, delta);
  };
  int64_t too_few = 0;
  int64_t enough = 1;
  for (;; too_few = std::exchange(enough, 3 * enough)) {
    if (static_cast<double>(enough) / rarer_share > 9e14) {
      return InvalidArgument(
          "it would take over 10^14 rows; allow {}, or a prevalence that is nearer to 0.5",
          question.width ? "a larger `width`" : "a larger gap between the two AUCs");
    }
    if (suffices(enough)) break;
  }
  while (enough - too_few > 1 + enough / 500) {
    const int64_t middle = (too_few + enough) / 2;
    (suffices(middle) ? enough : too_few) = middle;
  }
  return size_with(enough);
}

}  // namespace rankbound
