#include "core/sample/score_sample.h"

#include <cstring>

#include "core/base/parallel.h"
#include "core/base/status.h"
#include "core/sample/key_buckets.h"
#include "core/sample/row_checks.h"
#include "core/sample/sort.h"

namespace rankbound {
namespace {

size_t MostGroups(size_t positives, size_t negatives) {
  return positives + std::min(positives + 1, negatives);
}

// Writes from `out` on, and returns what it wrote.
std::span<ScoreGroup> MergeClasses(std::span<const uint64_t> positives,
                                   std::span<const uint64_t> negatives, ScoreGroup* const out) {
  ScoreGroup* next = out;
  size_t negative = 0;
  const auto add = [&next](uint64_t key, int64_t positive_count, int64_t negative_count) {
    *next++ = {FromOrderKey(key), static_cast<double>(positive_count),
               static_cast<double>(negative_count)};
  };
  for (size_t positive = 0; positive < positives.size();) {
    const uint64_t key = positives[positive];
    const size_t first_below = negative;
    while (negative < negatives.size() && negatives[negative] < key) ++negative;
    if (negative > first_below) add(negatives[first_below], 0, negative - first_below);
    const size_t first_level = negative;
    const size_t first_positive = positive;
    while (negative < negatives.size() && negatives[negative] == key) ++negative;
    while (positive < positives.size() && positives[positive] == key) ++positive;
    add(key, positive - first_positive, negative - first_level);
  }
  if (negative < negatives.size()) add(negatives[negative], 0, negatives.size() - negative);
  return {out, next};
}

}  // namespace

template <typename ScoreOf, typename IsPositive>
absl::StatusOr<ScoreSample> ScoreSample::Sort(size_t size, ScoreOf score_of, IsPositive is_positive,
                                              Work& work) {
  RB_ASSIGN_OR_RETURN(
      const Work::Lease keys_lease,
      work.Borrow((sizeof(uint64_t) + sizeof(uint8_t)) * size, "sorting the scores"));
  KeyBuckets buckets(size, [score_of](size_t row) { return OrderKey(score_of(row)); }, is_positive);
  size_t positives = 0;
  std::vector<size_t> places = {0};
  for (size_t range = 0; range < buckets.range_count(); ++range) {
    positives += buckets.keys(range, 1).size();
    places.push_back(places.back() +
                     MostGroups(buckets.keys(range, 1).size(), buckets.keys(range, 0).size()));
  }
  RB_RETURN_IF_ERROR(CheckBothClasses(positives, size - positives));
  RB_ASSIGN_OR_RETURN(const Work::Lease groups_lease,
                      work.Borrow(places.back() * sizeof(ScoreGroup), "the sorted scores"));

  BigVector<ScoreGroup> groups(places.back());
  std::vector<std::span<ScoreGroup>> ranges(buckets.range_count());
  ParallelFor(ranges.size(), [&](size_t range) {
    if (!work.Check().ok()) return;
    SortKeys(buckets.keys(range, 0));
    SortKeys(buckets.keys(range, 1));
    ranges[range] =
        MergeClasses(buckets.keys(range, 1), buckets.keys(range, 0), groups.data() + places[range]);
  });
  RB_RETURN_IF_ERROR(work.Check());

  size_t count = 0;
  for (std::span<const ScoreGroup> range : ranges) {
    if (count > 0 && !range.empty() && groups[count - 1].positives + range[0].positives == 0) {
      groups[count - 1].negatives += range[0].negatives;
      range = range.subspan(1);
    }
    if (!range.empty()) std::memmove(&groups[count], range.data(), range.size_bytes());
    count += range.size();
  }
  groups.resize(count);
  // Heavy ties leave most of the room unused.
  if (2 * count < groups.capacity()) groups = BigVector<ScoreGroup>(groups.begin(), groups.end());
  return ScoreSample(std::move(groups));
}

absl::StatusOr<ScoreSample> ScoreSample::FromLabels(std::span<const double> scores,
                                                    std::span<const uint8_t> labels, Work& work) {
  RB_RETURN_IF_ERROR(CheckOnePerLabel(scores.size(), labels.size(), "scores"));
  RB_RETURN_IF_ERROR(CheckScores(scores));
  return Sort(
      scores.size(), [scores](size_t row) { return scores[row]; },
      [labels](size_t row) -> size_t { return labels[row] != 0; }, work);
}

absl::StatusOr<ScoreSample> ScoreSample::FromClasses(std::span<const double> positives,
                                                     std::span<const double> negatives,
                                                     Work& work) {
  RB_RETURN_IF_ERROR(CheckScores(positives));
  RB_RETURN_IF_ERROR(CheckScores(negatives));
  const size_t split = positives.size();
  return Sort(
      split + negatives.size(),
      [=](size_t row) { return row < split ? positives[row] : negatives[row - split]; },
      [split](size_t row) -> size_t { return row < split; }, work);
}

absl::StatusOr<ScoreSample> ScoreSample::FromCounts(std::span<const double> scores,
                                                    std::span<const uint8_t> labels,
                                                    std::span<const double> counts, Work& work) {
  RB_RETURN_IF_ERROR(CheckOnePerLabel(counts.size(), labels.size(), "counts"));
  RB_RETURN_IF_ERROR(CheckCounts(counts));
  RB_ASSIGN_OR_RETURN(Tally tally, FromMasses(scores, labels, counts, "count", work));
  return ScoreSample(std::move(tally));
}

ScoreSample ScoreSample::WithTiesBroken(bool positives_win) const {
  BigVector<ScoreGroup> broken;
  for (const ScoreGroup& group : groups()) {
    const ScoreGroup positives{group.score, group.positives, 0};
    const ScoreGroup negatives{group.score, 0, group.negatives};
    Append(positives_win ? negatives : positives, broken);
    Append(positives_win ? positives : negatives, broken);
  }
  return ScoreSample(std::move(broken));
}

}  // namespace rankbound
