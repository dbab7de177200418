#include "core/sample/score_sample.h"

#include <array>
#include <cmath>
#include <cstring>
#include <vector>

#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/base/status.h"
#include "core/sample/class_keys.h"
#include "core/sample/row_checks.h"
#include "core/sample/sort.h"

namespace rankbound {
namespace {

// The rows of one range of scores, which one thread sorts.
struct Range {
  RowsInRange rows;
  std::array<size_t, 2> counts{};
  size_t first_key = 0;
  size_t first_group = 0;
  std::span<ScoreGroup> groups;
  size_t repeats = 0;
};

// Ranges with about the same number of rows. Each costs two quick passes over all rows.
std::vector<Range> RangesOf(std::span<const double> scores, std::span<const uint8_t> labels) {
  constexpr size_t kLeastRows = 1 << 14;
  constexpr size_t kRowsBetweenChecks = 1 << 25;
  constexpr size_t kMostRanges = 16;
  const size_t count = std::min({std::max(ThreadCount(), scores.size() / kRowsBetweenChecks),
                                 std::max<size_t>(1, scores.size() / kLeastRows), kMostRanges});
  std::vector<uint64_t> probes(count == 1 ? 0 : std::min<size_t>(scores.size() / 128, 4096));
  for (size_t probe = 0; probe < probes.size(); ++probe) {
    const double score = scores[Mix64(probe) % scores.size()];
    probes[probe] = OrderKey(std::isnan(score) ? 0 : score);
  }
  SortKeys(probes);
  std::vector<Range> ranges(count, {.rows = {scores, labels, -HUGE_VAL, NAN}});
  for (size_t range = 1; range < count; ++range) {
    ranges[range - 1].rows.limit = ranges[range].rows.least =
        FromOrderKey(probes[range * probes.size() / count]);
  }
  return ranges;
}

// Closes the gaps between the ranges' groups.
void JoinRanges(std::span<const Range> ranges, BigVector<ScoreGroup>& groups) {
  size_t count = 0;
  for (const Range& range : ranges) {
    std::span<const ScoreGroup> own = range.groups;
    if (count > 0 && !own.empty() && groups[count - 1].positives + own[0].positives == 0) {
      groups[count - 1].negatives += own[0].negatives;
      own = own.subspan(1);
    }
    if (count > 0 || own.data() != groups.data())
      std::memmove(groups.data() + count, own.data(), own.size_bytes());
    count += own.size();
  }
  groups.resize(count);
  // Heavy ties leave most of the room unused.
  if (4 * count < groups.capacity()) groups = BigVector<ScoreGroup>(groups.begin(), groups.end());
}

}  // namespace

absl::StatusOr<ScoreSample> ScoreSample::FromLabels(std::span<const double> scores,
                                                    std::span<const uint8_t> labels, Work& work) {
  RB_RETURN_IF_ERROR(CheckOnePerLabel(scores.size(), labels.size(), "scores"));
  std::vector<Range> ranges = RangesOf(scores, labels);
  ParallelFor(ranges.size(),
              [&](size_t index) { ranges[index].counts = CountByClass(ranges[index].rows); });
  std::array<size_t, 2> counts{};
  size_t key_room = 0;
  size_t group_room = 0;
  for (Range& range : ranges) {
    range.first_key = key_room;
    range.first_group = group_room;
    key_room += range.counts[0] + range.counts[1] + 2 * kKeyPadding;
    group_room += MostGroups(range.counts);
    counts = {counts[0] + range.counts[0], counts[1] + range.counts[1]};
  }
  if (counts[0] + counts[1] < scores.size()) RB_RETURN_IF_ERROR(CheckScores(scores));
  RB_RETURN_IF_ERROR(CheckBothClasses(counts[1], counts[0]));
  RB_ASSIGN_OR_RETURN(const Work::Lease lease,
                      work.Borrow(key_room * sizeof(uint64_t) + group_room * sizeof(ScoreGroup),
                                  "sorting the scores"));

  BigVector<uint64_t> all_keys(key_room);
  BigVector<ScoreGroup> groups(group_room);
  ParallelFor(ranges.size(), [&](size_t index) {
    if (!work.Check().ok()) return;
    Range& range = ranges[index];
    uint64_t* const first = all_keys.data() + range.first_key;
    const std::array keys = {std::span(first, range.counts[0]),
                             std::span(first + range.counts[0] + kKeyPadding, range.counts[1])};
    CopyKeysByClass(range.rows, keys);
    for (const std::span<uint64_t> of_class : keys) {
      SortKeys(of_class);
      range.repeats += CountRepeats(of_class);
    }
    range.groups = MergeClasses(keys, groups.data() + range.first_group);
  });
  RB_RETURN_IF_ERROR(work.Check());
  JoinRanges(ranges, groups);
  ScoreSample sample(std::move(groups));
  sample.repeated_rows_ = 0;
  for (const Range& range : ranges) *sample.repeated_rows_ += range.repeats;
  return sample;
}

absl::StatusOr<ScoreSample> ScoreSample::FromClasses(std::span<const double> positives,
                                                     std::span<const double> negatives,
                                                     Work& work) {
  RB_RETURN_IF_ERROR(CheckScores(positives));
  RB_RETURN_IF_ERROR(CheckScores(negatives));
  const size_t size = positives.size() + negatives.size();
  RB_ASSIGN_OR_RETURN(const Work::Lease lease,
                      work.Borrow((sizeof(double) + 1) * size, "sorting the scores"));
  BigVector<double> scores(size);
  std::ranges::copy(negatives, std::ranges::copy(positives, scores.begin()).out);
  std::vector<uint8_t> labels(size);
  std::fill_n(labels.begin(), positives.size(), 1);
  return FromLabels(scores, labels, work);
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
