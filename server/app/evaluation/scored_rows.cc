#include "server/app/evaluation/scored_rows.h"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "core/base/status.h"
#include "core/sample/row_checks.h"
#include "server/app/table/design_watch.h"

namespace rankbound::server {
namespace {

template <std::ranges::contiguous_range Cells>
auto Gathered(const Cells& column, std::span<const uint32_t> rows) {
  std::vector<std::ranges::range_value_t<Cells>> chosen(std::ranges::empty(column) ? 0
                                                                                   : rows.size());
  const auto* const cells = column.data();
  auto* const out = chosen.data();
  for (size_t place = 0, size = chosen.size(); place < size; ++place)
    out[place] = cells[rows[place]];
  return chosen;
}

template <typename RowAt>
ClassCounts CountClassesAt(const ScoredRows& rows, size_t size, RowAt row_at) {
  int64_t all = 0;
  int64_t positives = 0;
  for (size_t place = 0; place < size; ++place) {
    const size_t row = row_at(place);
    const int64_t count = rows.counts.empty() ? 1 : static_cast<int64_t>(rows.counts[row]);
    all += rows.IsCensoredEarly(row) ? 0 : count;
    positives += count * rows.labels[row];
  }
  return {positives, all - positives, rows.lacks_a_horizon()};
}

absl::Status CheckColumnsGoTogether(const ScoredRows& rows) {
  for (const ScoreColumn& column : rows.scores) {
    RB_RETURN_IF_ERROR(CheckOnePerLabel(column.size(), rows.labels.size(), "scores"));
  }
  for (const auto& [size, what] : {std::pair{rows.counts.size(), "counts"},
                                   {rows.weights.size(), "weights"},
                                   {rows.subjects.size(), "subjects"},
                                   {rows.segments.codes.size(), "segments"}}) {
    if (size > 0) RB_RETURN_IF_ERROR(CheckOnePerLabel(size, rows.labels.size(), what));
  }
  const bool has_weights_or_subjects = !rows.weights.empty() || !rows.subjects.empty();
  if (!rows.counts.empty() && has_weights_or_subjects) {
    return InvalidArgument(
        "`count` cannot be combined with `weight` or `subject`; leave one of them out");
  }
  if (rows.binned && (has_weights_or_subjects || !rows.is_pooled())) {
    return InvalidArgument(
        "`binned` can be combined with counts, but not with weights, subjects, folds, groups or "
        "several classes");
  }
  if (!rows.groups.empty() && !(rows.subjects.empty() && rows.folds.empty())) {
    return InvalidArgument(
        "`group_column` cannot be combined with `subject` or `fold_column`; a group's rows may "
        "already depend on each other");
  }
  // A group's weighted AUC is a biased estimate of its true one, and a mean would keep the bias.
  if (!rows.groups.empty() && !rows.weights.empty()) {
    return InvalidArgument(
        "`group_column` cannot be combined with `weight`: no guarantee covers the AUC of a group "
        "whose rows were sampled unevenly");
  }
  if (!rows.classes.empty() && !rows.groups.empty()) {
    return InvalidArgument(
        "`class_scores` cannot be combined with `group_column`; evaluate one class at a time by "
        "`positive`");
  }
  return absl::OkStatus();
}

absl::Status DropWeightlessRows(ScoredRows& rows, Work& work) {
  RB_RETURN_IF_ERROR(CheckWeights(rows.weights));
  if (std::find(rows.weights.begin(), rows.weights.end(), 0) == rows.weights.end()) {
    return absl::OkStatus();
  }
  // While a message can still give the row's own number.
  for (const ScoreColumn& column : rows.scores) RB_RETURN_IF_ERROR(CheckScores(column));
  RB_ASSIGN_OR_RETURN(const Work::Lease lease,
                      work.Borrow(rows.labels.size() * rows.BytesPerRow(), "the weights"));
  std::vector<uint32_t> kept;
  for (uint32_t row = 0; row < rows.labels.size(); ++row) {
    if (rows.weights[row] > 0) kept.push_back(row);
  }
  const ClassCounts counts = CountClasses(rows, kept);
  if (!counts.has_both()) return WeightlessClass(rows.labels, counts.positives == 0, "weight");
  ScoredRows rest = rows.Select(kept);
  rest.input = std::move(rows.input);
  rest.found_design = std::move(rows.found_design);
  rest.single_subjects = std::move(rows.single_subjects);
  rest.join = std::move(rows.join);
  rest.notes = std::move(rows.notes);
  rest.warnings = std::move(rows.warnings);
  rows = std::move(rest);
  return absl::OkStatus();
}

absl::Status CheckHorizonHasBothClasses(const ScoredRows& rows) {
  if (!rows.horizon) return absl::OkStatus();
  const ClassCounts counts = CountClasses(rows);
  if (counts.has_both()) return absl::OkStatus();
  const auto [first, last] = std::ranges::minmax(rows.times);
  return InvalidArgument(
      "no row is known to {} the `horizon` of {}; the times run from {} to {}, and the label must "
      "say whether the event was seen",
      counts.positives == 0 ? "have had its event by" : "be free of the event at", *rows.horizon,
      first, last);
}

absl::Status WeighForCensoring(ScoredRows& rows, Work& work) {
  RB_RETURN_IF_ERROR(work.Reserve((kCensoringBytesPerRow + sizeof(double)) * rows.times.size(),
                                  "the censoring weights"));
  // A class at the horizon mixes rows whose event was seen with others, so no scale cancels.
  std::vector<double> masses = rows.masses;
  if (!rows.weights.empty()) {
    masses.resize(rows.times.size(), 1);
    for (size_t row = 0; row < masses.size(); ++row)
      masses[row] *= rows.weighting.value().class_scale[rows.events[row]];
  }
  rows.masses_at_horizon = CensoringWeights(rows.times, rows.events, masses, rows.horizon.value());
  return absl::OkStatus();
}

Categories Gathered(const Categories& column, std::span<const uint32_t> rows) {
  return {Gathered(column.codes, rows), column.names};
}

}  // namespace

absl::Status ScoredRows::Seal(Work& work) {
  RB_RETURN_IF_ERROR(CheckColumnsGoTogether(*this));
  RB_RETURN_IF_ERROR(DropWeightlessRows(*this, work));
  RB_RETURN_IF_ERROR(CheckHorizonHasBothClasses(*this));
  is_in_folds = !folds.empty();
  // Rows are sampled by what the table shows.
  const std::vector<uint8_t>& sampled_by = times.empty() ? labels : events;
  if (!subjects.empty()) {
    RB_ASSIGN_OR_RETURN(Subjects grouped,
                        Subjects::Group(subjects, labels, work, !lacks_a_horizon()));
    grouped_subjects = std::make_unique<Subjects>(std::move(grouped));
    input.set_subject_count(std::ssize(grouped_subjects->all()));
    input.set_weigh_equally(weighting_options.subjects_weigh_equally ? v1::WEIGH_EQUALLY_SUBJECTS
                                                                     : v1::WEIGH_EQUALLY_ROWS);
  }
  if (!weighting) {
    // Among several classes "the rest" has several weights, so they are checked class by class.
    const bool is_checked_by_class = !classes.empty() && weighting_options.sampled_by_class;
    const std::vector<double> ones(is_checked_by_class ? weights.size() : 0, 1);
    RB_ASSIGN_OR_RETURN(weighting, Weighting::Of(sampled_by, is_checked_by_class ? ones : weights,
                                                 grouped_subjects.get(), weighting_options));
  }
  masses = weighting->Masses(sampled_by, weights, grouped_subjects.get());
  return horizon ? WeighForCensoring(*this, work) : absl::OkStatus();
}

RowDesign ScoredRows::design() const {
  RowDesign design = design_in_time();
  if (!horizon) return design;
  design.labels = labels;
  design.weights = masses_at_horizon;
  design.weighting.class_scale = {1, 1};
  design.times = {};
  design.has_censoring_weights = true;
  design.holds_times_fixed = is_in_folds || !subjects.empty() || !weights.empty();
  return design;
}

RowDesign ScoredRows::design_in_time() const {
  RowDesign design{.labels = times.empty() ? labels : events,
                   .counts = counts,
                   .weights = masses,
                   .subjects = grouped_subjects.get(),
                   .binned = binned,
                   .weighting = weighting.value_or(Weighting()),
                   .subjects_have_weights = !weights.empty(),
                   .obstacle = obstacle ? &*obstacle : nullptr,
                   .times = times};
  // Folds are often stratified. Weights that can follow the score are never held fixed.
  using enum Weighting::Weights;
  design.holds_times_fixed =
      !times.empty() && design.weighting.weights != kCapped &&
      (design.holds_sizes_fixed() || is_in_folds || design.weighting.weights == kByClass);
  return design;
}

absl::Status ScoredRows::WithFindings(const absl::Status& status) const {
  return server::WithFindings(status, found_design, "ignore");
}

ScoredRows ScoredRows::Select(std::span<const uint32_t> rows) const {
  ScoredRows part{.labels = Gathered(labels, rows),
                  .counts = Gathered(counts, rows),
                  .weights = Gathered(weights, rows),
                  .subjects = Gathered(subjects, rows),
                  .groups = Gathered(groups, rows),
                  .times = Gathered(times, rows),
                  .events = Gathered(events, rows),
                  .horizon = horizon,
                  .segments = Gathered(segments, rows),
                  .grades = Gathered(grades, rows),
                  .folds = Gathered(folds, rows),
                  .repeats = Gathered(repeats, rows),
                  .classes = Gathered(classes, rows),
                  .binned = binned,
                  .forward = forward,
                  .weighting_options = weighting_options,
                  .obstacle = obstacle,
                  .shares_subjects = shares_subjects};
  for (const ScoreColumn& column : scores) part.scores.push_back(Gathered(column, rows));
  return part;
}

absl::StatusOr<ScoredRows> ScoredRows::Subset(std::span<const uint32_t> rows, Work& work) const {
  ScoredRows part = Select(rows);
  part.weighting = weighting;
  RB_RETURN_IF_ERROR(part.Seal(work));
  return part;
}

size_t ScoredRows::BytesPerRow() const {
  const size_t of_subjects =
      sizeof(uint64_t) + sizeof(Subjects::Subject) + sizeof(uint32_t) + sizeof(double);
  return sizeof(uint8_t) + 2 * sizeof(uint32_t) +
         sizeof(double) * (2 + scores.size() + (times.empty() ? 0 : 2)) +
         (subjects.empty() && groups.empty() ? 0 : of_subjects);
}

ClassCounts CountClassesOnce(const ScoredRows& rows) {
  if (rows.repeats.empty()) return CountClasses(rows);
  std::vector<uint32_t> first;
  for (uint32_t row = 0; row < rows.labels.size(); ++row) {
    if (rows.repeats.codes[row] == rows.repeats.codes[0]) first.push_back(row);
  }
  return CountClasses(rows, first);
}

ClassCounts CountClasses(const ScoredRows& rows) {
  if (rows.counts.empty() && rows.times.empty()) {
    if (rows.first_sorted)
      return {rows.first_sorted->positive_count(), rows.first_sorted->negative_count()};
    const int64_t positives = std::accumulate(rows.labels.begin(), rows.labels.end(), uint32_t{0});
    return {positives, std::ssize(rows.labels) - positives};
  }
  return CountClassesAt(rows, rows.labels.size(), [](size_t place) { return place; });
}

ClassCounts CountClasses(const ScoredRows& rows, std::span<const uint32_t> chosen) {
  if (rows.counts.empty() && rows.times.empty()) {
    int64_t positives = 0;
    for (const uint32_t row : chosen) positives += rows.labels[row];
    return {positives, std::ssize(chosen) - positives};
  }
  return CountClassesAt(rows, chosen.size(), [chosen](size_t place) { return chosen[place]; });
}

}  // namespace rankbound::server
