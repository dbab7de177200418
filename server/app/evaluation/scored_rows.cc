#include "server/app/evaluation/scored_rows.h"

#include <numeric>

#include "core/base/status.h"
#include "core/sample/row_checks.h"

namespace rankbound::server {
namespace {

template <typename T>
std::vector<T> Gathered(const std::vector<T>& column, std::span<const uint32_t> rows) {
  std::vector<T> chosen;
  if (column.empty()) return chosen;
  chosen.reserve(rows.size());
  for (const uint32_t row : rows) chosen.push_back(column[row]);
  return chosen;
}

template <typename RowAt>
ClassCounts CountClassesAt(const ScoredRows& rows, size_t size, RowAt row_at) {
  int64_t all = 0;
  int64_t positives = 0;
  for (size_t place = 0; place < size; ++place) {
    const size_t row = row_at(place);
    const int64_t count = rows.counts.empty() ? rows.weights.empty() || rows.weights[row] > 0
                                              : static_cast<int64_t>(rows.counts[row]);
    all += count;
    positives += count * rows.labels[row];
  }
  return {positives, all - positives};
}

}  // namespace

absl::Status ScoredRows::Seal(Work& work) {
  for (const std::vector<double>& column : scores) {
    RB_RETURN_IF_ERROR(CheckOnePerLabel(column.size(), labels.size(), "scores"));
  }
  for (const auto& [size, what] : {std::pair{counts.size(), "counts"},
                                   {weights.size(), "weights"},
                                   {subjects.size(), "subjects"},
                                   {segments.size(), "segments"}}) {
    if (size > 0) RB_RETURN_IF_ERROR(CheckOnePerLabel(size, labels.size(), what));
  }
  if (!counts.empty() + !weights.empty() + !subjects.empty() > 1) {
    return InvalidArgument("counts, weights and subjects exclude each other; give one of them");
  }
  if (binned && !(weights.empty() && subjects.empty())) {
    return InvalidArgument("binned scores take counts, but neither weights nor subjects");
  }
  if (subjects.empty()) return absl::OkStatus();
  RB_ASSIGN_OR_RETURN(Subjects grouped, Subjects::Group(subjects, labels, work));
  grouped_subjects = std::make_unique<Subjects>(std::move(grouped));
  input.set_subject_count(std::ssize(grouped_subjects->all()));
  return absl::OkStatus();
}

RowDesign ScoredRows::design() const {
  return {.labels = labels,
          .counts = counts,
          .weights = weights,
          .subjects = grouped_subjects.get(),
          .binned = binned};
}

absl::StatusOr<ScoredRows> ScoredRows::Subset(std::span<const uint32_t> rows, Work& work) const {
  ScoredRows part{.labels = Gathered(labels, rows),
                  .counts = Gathered(counts, rows),
                  .weights = Gathered(weights, rows),
                  .subjects = Gathered(subjects, rows),
                  .binned = binned};
  for (const std::vector<double>& column : scores) part.scores.push_back(Gathered(column, rows));
  RB_RETURN_IF_ERROR(part.Seal(work));
  return part;
}

ClassCounts CountClasses(const ScoredRows& rows) {
  if (rows.counts.empty() && rows.weights.empty()) {
    const int64_t positives = std::accumulate(rows.labels.begin(), rows.labels.end(), uint32_t{0});
    return {positives, std::ssize(rows.labels) - positives};
  }
  return CountClassesAt(rows, rows.labels.size(), [](size_t place) { return place; });
}

ClassCounts CountClasses(const ScoredRows& rows, std::span<const uint32_t> chosen) {
  return CountClassesAt(rows, chosen.size(), [chosen](size_t place) { return chosen[place]; });
}

}  // namespace rankbound::server
