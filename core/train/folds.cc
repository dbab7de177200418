#include "core/train/folds.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <optional>
#include <utility>

#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/certify/streams.h"
#include "core/metric/auc.h"
#include "core/metric/rank_statistic.h"
#include "core/sample/score_sample.h"

namespace rankbound {
namespace {

constexpr size_t kParts = 4;

// Periods of about equally many rows. Equal times stay together, and a subject has its first.
std::vector<uint32_t> PeriodsOf(const TrainingRun& run, const RowSet& rows, size_t count) {
  const Examples& examples = run.examples;
  const auto unit = [&](uint32_t row) {
    return examples.subject ? examples.subject->codes[row] : row;
  };
  std::vector<double> first(examples.subject ? examples.subject->values.size() : run.times.size(),
                            HUGE_VAL);
  for (const uint32_t row : rows.rows)
    first[unit(row)] = std::min(first[unit(row)], run.times[row]);
  std::vector<double> sorted;
  for (const uint32_t row : rows.rows) sorted.push_back(first[unit(row)]);
  std::sort(sorted.begin(), sorted.end());
  std::vector<uint32_t> periods;
  for (const uint32_t row : rows.rows) {
    const size_t earlier = std::ranges::lower_bound(sorted, first[unit(row)]) - sorted.begin();
    periods.push_back(earlier * count / sorted.size());
  }
  return periods;
}

std::vector<uint32_t> DealAtRandom(const Examples& examples, const RowSet& rows, size_t count,
                                   Random& random) {
  std::vector<uint32_t> parts(rows.size());
  const uint64_t salt = random.Next();
  for (size_t place = 0; place < rows.size(); ++place) {
    parts[place] =
        (examples.subject ? Mix64(salt + examples.subject->codes[rows.rows[place]]) : place) %
        count;
  }
  if (!examples.subject) {
    random.Shuffle(std::span(parts).first(rows.positive_count));
    random.Shuffle(std::span(parts).subspan(rows.positive_count));
  }
  return parts;
}

// Random folds would reward a model for learning each week by heart, which later rows do not.
std::vector<Fold> ForwardFolds(std::span<const uint32_t> periods, std::span<const uint8_t> labels) {
  std::vector<Fold> folds;
  for (uint32_t period = kParts - 1; period >= kParts / 2; --period) {
    Fold fold{RowsWhere(labels, [&](uint32_t place) { return periods[place] < period; }),
              RowsWhere(labels, [&](uint32_t place) { return periods[place] == period; })};
    if (fold.fitted.has_both_classes() && fold.validation.has_both_classes())
      folds.push_back(std::move(fold));
  }
  return folds;
}

}  // namespace

std::vector<double> TimesOfSortedRows(const Examples& examples) {
  for (const Column& column : examples.columns) {
    if (!column.is_date) continue;
    std::vector<double> times(column.size());
    for (size_t row = 0; row < times.size(); ++row) times[row] = column.number(row);
    if (std::ranges::any_of(times, [](double time) { return std::isnan(time); })) continue;
    if (std::ranges::is_sorted(times) != std::ranges::is_sorted(times, std::greater()))
      return times;
  }
  return {};
}

std::vector<uint32_t> DealParts(const TrainingRun& run, const RowSet& rows, size_t count,
                                Random& random) {
  if (!run.times.empty()) {
    // A few long periods, such as years, would leave too little outside each.
    std::vector<uint32_t> periods = PeriodsOf(run, rows, count);
    std::vector<size_t> sizes(count);
    for (const uint32_t period : periods) ++sizes[period];
    if (2 * std::ranges::max(sizes) <= rows.size()) return periods;
  }
  return DealAtRandom(run.examples, rows, count, random);
}

Folds MakeFolds(const TrainingRun& run, size_t enough) {
  Random random = StreamFor(run.seed, SeedUse::kFolds);
  // Only the columns that vary in the training rows: the others must not change the folds.
  const size_t columns = std::count_if(
      run.examples.columns.begin(), run.examples.columns.end(),
      [&](const Column& column) { return !IsConstantIn(column, run.split.training.rows); });
  // Sparse rows are cheap, and it takes many to learn about a rare column.
  const size_t limit =
      run.examples.sparse ? 200'000 : std::clamp<size_t>(2'000'000 / (columns + 1), 4000, 24'000);
  Folds result{.rows = Subsample(run.split.training, limit, random)};
  const RowSet& rows = result.rows;
  result.weights = WeightsOfRows(run.examples, rows.rows);
  std::vector<uint8_t> labels(rows.size());
  std::fill_n(labels.begin(), rows.positive_count, 1);
  // Few rows make a noisy comparison, and a cheap one to repeat.
  const bool is_cheap = rows.size() <= 1000 && rows.size() * columns <= 100'000;
  const size_t repeats = is_cheap && enough > 1000 ? 2 : 1;
  // A comparison is as good as its rarer class, of which an eighth of `enough` rows will do.
  const size_t validated_by_fold =
      std::min(rows.size(), 8 * std::min(rows.positive_count, rows.negative_count())) / kParts;
  if (!run.times.empty()) {
    result.folds = ForwardFolds(PeriodsOf(run, rows, kParts), labels);
    result.look_forward = !result.folds.empty();
    if (result.look_forward) return result;
  }
  for (size_t repeat = 0; repeat < repeats; ++repeat) {
    const std::vector<uint32_t> parts = DealAtRandom(run.examples, rows, kParts, random);
    for (uint32_t part = 0; part < kParts; ++part) {
      Fold fold{RowsWhere(labels, [&](uint32_t place) { return parts[place] != part; }),
                RowsWhere(labels, [&](uint32_t place) { return parts[place] == part; })};
      if (fold.fitted.has_both_classes() && fold.validation.has_both_classes()) {
        result.folds.push_back(std::move(fold));
      }
      if (result.folds.size() * validated_by_fold >= enough) return result;
    }
  }
  return result;
}

std::vector<bool> RowsHiddenFrom(const Fold& fold, const Folds& folds, const TrainingRun& run) {
  const std::optional<Column>& subject = run.examples.subject;
  std::vector<bool> is_hidden(run.examples.is_positive.size());
  std::vector<bool> is_validated_subject(subject ? subject->values.size() : 0);
  double start = HUGE_VAL;
  for (const uint32_t place : fold.validation.rows) {
    const uint32_t row = folds.rows.rows[place];
    is_hidden[row] = true;
    if (subject) is_validated_subject[subject->codes[row]] = true;
    if (folds.look_forward) start = std::min(start, run.times[row]);
  }
  for (const uint32_t row : run.split.training.rows) {
    if ((subject && is_validated_subject[subject->codes[row]]) ||
        (folds.look_forward && run.times[row] >= start))
      is_hidden[row] = true;
  }
  for (const uint32_t place : fold.fitted.rows) is_hidden[folds.rows.rows[place]] = false;
  return is_hidden;
}

std::vector<double> WeightsAt(const Folds& folds, const RowSet& places) {
  std::vector<double> weights;
  if (folds.weights.empty()) return weights;
  for (const uint32_t place : places.rows) weights.push_back(folds.weights[place]);
  return weights;
}

absl::StatusOr<double> MeanOverFolds(size_t count,
                                     absl::FunctionRef<absl::StatusOr<double>(size_t)> score) {
  std::vector<absl::StatusOr<double>> scores(count);
  ParallelFor(count, [&](size_t fold) { scores[fold] = score(fold); });
  double sum = 0;
  for (const absl::StatusOr<double>& one : scores) {
    RB_RETURN_IF_ERROR(one.status());
    sum += *one;
  }
  return count == 0 ? 0 : sum / count;
}

absl::StatusOr<double> ValidationScore(const Settings& settings, std::span<const double> scores,
                                       size_t positive_count, Work& work,
                                       std::span<const double> weights) {
  if (!weights.empty()) {
    std::vector<uint8_t> labels(scores.size());
    std::fill_n(labels.begin(), positive_count, 1);
    RB_ASSIGN_OR_RETURN(const Tally tally, Tally::FromWeights(scores, labels, weights, work));
    return Auc(tally);
  }
  RB_ASSIGN_OR_RETURN(
      const ScoreSample sample,
      ScoreSample::FromClasses(scores.first(positive_count), scores.subspan(positive_count), work));
  if (settings.learner == Learner::kRankAscent) return RankStatistic(sample, *settings.phi);
  return Auc(sample);
}

}  // namespace rankbound
