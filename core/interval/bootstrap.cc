#include "core/interval/bootstrap.h"

#include <algorithm>
#include <boost/random/binomial_distribution.hpp>
#include <cmath>

#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/base/status.h"

namespace rankbound {
namespace {

struct RandomBits {
  using result_type = uint64_t;
  static constexpr uint64_t min() { return 0; }
  static constexpr uint64_t max() { return UINT64_MAX; }
  uint64_t operator()() { return random.Next(); }

  Random& random;
};

// Draws one class again, with replacement.
class ClassResampler {
 public:
  ClassResampler(std::span<const ScoreGroup> groups, double ScoreGroup::* mass, double total)
      : groups_(groups), mass_(mass), total_(total) {
    if (!DrawsRows(total, groups.size())) return;
    group_of_row_.reserve(static_cast<size_t>(total));
    for (uint32_t group = 0; group < groups.size(); ++group) {
      group_of_row_.insert(group_of_row_.end(), static_cast<size_t>(groups[group].*mass), group);
    }
  }

  // A binomial draw for a group costs about as much as this many draws of a row.
  static bool DrawsRows(double total, size_t groups) { return total <= 40.0 * groups; }

  void Draw(Random& random, std::span<int64_t> counts) const {
    std::fill(counts.begin(), counts.end(), 0);
    if (group_of_row_.empty()) {
      DrawGroups(random, counts);
      return;
    }
    Random local = random;  // A copy stays in registers while the counts are written.
    const size_t rows = group_of_row_.size();
    const uint32_t* const group_of_row = group_of_row_.data();
    for (size_t draw = 0; draw < rows; ++draw) ++counts[group_of_row[local.Below(rows)]];
    random = local;
  }

 private:
  void DrawGroups(Random& random, std::span<int64_t> counts) const {
    RandomBits bits{random};
    auto draws_left = static_cast<int64_t>(total_);
    double rows_left = total_;
    for (size_t group = 0; draws_left > 0; ++group) {
      const double rows = groups_[group].*mass_;
      if (rows == 0) continue;
      counts[group] = rows == rows_left ? draws_left
                                        : boost::random::binomial_distribution<int64_t>(
                                              draws_left, rows / rows_left)(bits);
      draws_left -= counts[group];
      rows_left -= rows;
    }
  }

  std::span<const ScoreGroup> groups_;
  double ScoreGroup::* mass_;
  double total_;
  std::vector<uint32_t> group_of_row_;
};

double InterpolatedQuantile(std::span<const double> sorted, double share) {
  const double place = share * static_cast<double>(sorted.size() - 1);
  const size_t below = std::min(static_cast<size_t>(place), sorted.size() - 2);
  return std::lerp(sorted[below], sorted[below + 1], place - static_cast<double>(below));
}

}  // namespace

absl::StatusOr<Interval> BootstrapInterval(const ScoreSample& sample, Delta delta, Sides sides,
                                           const BootstrapOptions& options, Work& work) {
  if (options.rounds < 2 || options.rounds > 1'000'000) {
    return InvalidArgument("`bootstrap` takes 2 to 1,000,000 rounds, not {}; 2000 is usual",
                           options.rounds);
  }
  const std::span<const ScoreGroup> groups = sample.groups();
  constexpr int64_t kMostGroupVisits = 20'000'000'000;
  if (options.rounds > kMostGroupVisits / std::ssize(groups)) {
    return InvalidArgument(
        "this many rows allow at most {} rounds of the bootstrap; DeLong's interval is as good "
        "here",
        kMostGroupVisits / std::ssize(groups));
  }
  size_t bytes =
      options.rounds * sizeof(double) + ThreadCount() * groups.size() * 2 * sizeof(int64_t);
  for (const int64_t rows : {sample.positive_count(), sample.negative_count()}) {
    if (ClassResampler::DrawsRows(rows, groups.size())) bytes += rows * sizeof(uint32_t);
  }
  RB_ASSIGN_OR_RETURN(const Work::Lease lease, work.Borrow(bytes, "the bootstrap"));
  const ClassResampler positives(groups, &ScoreGroup::positives, sample.positive_mass());
  const ClassResampler negatives(groups, &ScoreGroup::negatives, sample.negative_mass());

  std::vector<double> aucs(options.rounds);
  const size_t rounds_per_check = std::clamp<size_t>(200'000 / groups.size(), 1, 64);
  ParallelRanges(aucs.size(), rounds_per_check, [&](size_t begin, size_t end) {
    if (!work.Check().ok()) return;
    std::vector<int64_t> positive_counts(groups.size());
    std::vector<int64_t> negative_counts(groups.size());
    for (size_t round = begin; round < end; ++round) {
      Random random(options.seed, round);
      positives.Draw(random, positive_counts);
      negatives.Draw(random, negative_counts);
      __int128_t doubled_wins = 0;
      int64_t below = 0;
      for (size_t group = 0; group < groups.size(); ++group) {
        doubled_wins += __int128_t{positive_counts[group]} * (2 * below + negative_counts[group]);
        below += negative_counts[group];
      }
      aucs[round] =
          static_cast<double>(doubled_wins) / (2 * sample.positive_mass() * sample.negative_mass());
    }
  });
  RB_RETURN_IF_ERROR(work.Check());
  std::sort(aucs.begin(), aucs.end());
  const double tail = DeltaPerSide(delta, sides).value();
  return Interval{.lower = sides == Sides::kUpper ? 0 : InterpolatedQuantile(aucs, tail),
                  .upper = sides == Sides::kLower ? 1 : InterpolatedQuantile(aucs, 1 - tail)};
}

}  // namespace rankbound
