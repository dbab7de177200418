#include "core/interval/sample_size.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/base/distributions.h"
#include "core/base/status.h"
#include "core/bound/unit_bet.h"
#include "core/bound/unit_cut.h"
#include "core/interval/guaranteed.h"
#include "core/metric/auc.h"

namespace rankbound {
namespace {

// A sample without noise: each class sits at evenly spaced quantiles of its normal distribution.
ScoreSample TypicalSample(double auc, SampleSize size) {
  const double shift = std::numbers::sqrt2 * NormalQuantile(auc);
  std::vector<double> scores;
  std::vector<uint8_t> labels;
  std::vector<double> counts;
  for (const bool positive : {false, true}) {
    const int64_t rows = positive ? size.positives : size.negatives;
    const int64_t cells = std::min<int64_t>(rows, 1000);
    for (int64_t cell = 0; cell < cells; ++cell) {
      const int64_t first = rows * cell / cells;
      const int64_t end = rows * (cell + 1) / cells;
      scores.push_back(positive * shift + NormalQuantile(0.5 * (first + end) / rows));
      labels.push_back(positive);
      counts.push_back(end - first);
    }
  }
  Work work;
  return *ScoreSample::FromCounts(scores, labels, counts, work);
}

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

// The variance of a placement, by the midpoint rule.
double BinormalSpread(double auc) {
  constexpr double kStep = 0.05;
  const double shift = std::numbers::sqrt2 * NormalQuantile(auc);
  double spread = 0;
  for (int step = -240; step <= 240; ++step) {
    const double gap = NormalCdf(step * kStep + shift) - auc;
    spread += gap * gap * NormalDensity(step * kStep) * kStep;
  }
  return spread;
}

// The sample AUC that is exceeded with chance `power`. Its logit is close to normal, and its
// variance is (theta (1 - theta) + (n + m - 2) spread) / nm.
double UnluckyAuc(double auc, double power, SampleSize size) {
  const auto n = static_cast<double>(size.positives);
  const auto m = static_cast<double>(size.negatives);
  const double pair_spread = auc * (1 - auc);
  const double variance = (pair_spread + (n + m - 2) * BinormalSpread(auc)) / (n * m);
  const double logit =
      std::log(auc / (1 - auc)) - NormalQuantile(power) * std::sqrt(variance) / pair_spread;
  return std::clamp(1 / (1 + std::exp(-logit)), 1e-12, 1 - 1e-12);
}

absl::Status CheckQuestion(const SampleSizeQuestion& question) {
  for (const auto& [name, value] : {std::pair{"`auc`", question.expected_auc},
                                    {"`at_least`", question.at_least},
                                    {"`prevalence`", question.prevalence},
                                    {"`power`", question.power}}) {
    if (!(value > 0 && value < 1)) {
      return InvalidArgument("{} must be strictly between 0 and 1, but is {}", name, value);
    }
  }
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
    const double unlucky = UnluckyAuc(question.expected_auc, question.power, size_with(rarer));
    const ScoreSample sample = TypicalSample(unlucky, size_with(rarer));
    const double reach =
        Auc(sample) - (question.by_subjects
                           ? LowerEndForSubjects(sample, delta)
                           : GuaranteedInterval(sample, delta, Sides::kLower).interval.lower);
    return unlucky - reach >= question.at_least;
  };
  int64_t too_few = 0;
  int64_t enough = 1;
  for (;; too_few = std::exchange(enough, 3 * enough)) {
    if (static_cast<double>(enough) / rarer_share > 9e14) {
      return InvalidArgument(
          "it would take over 10^14 rows; widen the gap between the two AUCs or the prevalence");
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
