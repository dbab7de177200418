#include "core/monitor/score_shift.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

#include "core/interval/share_sample.h"

namespace rankbound {
namespace {

using Level = ShiftWatch::Level;

// The ranks of a profile are evenly spaced in their log odds, from -7 to 7. Stored profiles depend
// on them.
constexpr int kProfileRanks = 113;

int64_t RankInProfile(int64_t rows, size_t place) {
  static const auto kShares = [] {
    std::array<double, kProfileRanks> shares = {};
    for (int at = 0; at < kProfileRanks; ++at) shares[at] = 1 / (1 + std::exp(7 - at / 8.0));
    return shares;
  }();
  if (rows <= kProfileRanks) return static_cast<int64_t>(place);
  // The small addition keeps a last digit of exp() from moving a rank.
  return static_cast<int64_t>(kShares[place] * static_cast<double>(rows) + 1e-6);
}

// The rows that a level counts, out of those that it is about.
struct LevelCount {
  Interval hits;
  double rows = 0;
};

LevelCount CountAt(const Level& level, const ScoreProfile& profile) {
  const auto exactly = [](int64_t count) { return Interval{1.0 * count, 1.0 * count}; };
  if (level.kind == Level::Kind::kMissing)
    return {exactly(profile.missing), 1.0 * (profile.rows + profile.missing)};
  return {level.kind == Level::Kind::kFlagged ? exactly(profile.flagged)
                                              : profile.RowsFrom(level.score),
          1.0 * profile.rows};
}

double MiddleShare(const LevelCount& count) {
  return (count.hits.lower + count.hits.upper) / 2 / count.rows;
}

Interval LikelyShares(const LevelCount& count) {
  return ShareSample::OfTrials(MiddleShare(count) * count.rows, count.rows)
      .Approximate(*Delta::FromValue(0.05), Sides::kBoth);
}

// The reference's deciles and far tails. A score that many rows share stays on the inner side.
std::vector<double> ScoresToWatch(std::span<const ScoreProfile> profiles) {
  std::vector<std::pair<double, double>> masses;
  double total = 0;
  for (const ScoreProfile& profile : profiles) {
    double counted = 0;
    for (size_t place = 0; place < profile.scores.size(); ++place) {
      const auto through = static_cast<double>(RankInProfile(profile.rows, place) + 1);
      masses.emplace_back(profile.scores[place], through - std::exchange(counted, through));
    }
    total += counted;
  }
  std::ranges::sort(masses);
  std::vector<double> scores;
  auto next = masses.begin();
  double below = 0;
  for (const double share :
       {0.002, 0.01, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.99, 0.998}) {
    for (; next + 1 != masses.end() && below + next->second < share * total; ++next)
      below += next->second;
    scores.push_back(share < 0.5 ? next->first : std::nextafter(next->first, HUGE_VAL));
  }
  scores.erase(std::unique(scores.begin(), scores.end()), scores.end());
  return scores;
}

// A factor whose mean is at most 1 if each row is a hit with a chance of at most `limit`. Its stake
// suits a rise that one window of this size can just show.
double FactorForARise(double hits, double rows, double limit, double log_goal) {
  if (limit >= 1) return 0;
  const double stake = std::min(1.5, std::sqrt(2 * log_goal / (rows * limit * (1 - limit))));
  return std::exp(std::min(200.0, stake * hits - rows * std::log1p(limit * std::expm1(stake))));
}

double WithOddsTimes(double share, double factor) {
  return factor * share / (1 - share + factor * share);
}

void JudgeShift(const ScoreProfile& window, Micros time, const ShiftWatch::Terms& terms,
                ShiftWatch& watch, bool has_another_scale = false) {
  const double goal = terms.budget * 2 * static_cast<double>(watch.levels.size());
  const double log_goal = std::log(goal);
  double sum = 0;
  double largest_change = -1;
  ShiftWatch::Shift largest;
  for (Level& level : watch.levels) {
    const LevelCount count = CountAt(level, window);
    if (count.rows == 0 || (has_another_scale && level.kind == Level::Kind::kFromScore)) continue;
    level.rises =
        (level.rises + 1) * FactorForARise(count.hits.lower, count.rows,
                                           WithOddsTimes(level.usual.upper, terms.size), log_goal);
    level.falls = (level.falls + 1) *
                  FactorForARise(count.rows - count.hits.upper, count.rows,
                                 WithOddsTimes(1 - level.usual.lower, terms.size), log_goal);
    const double evidence = level.rises + level.falls;
    sum += evidence;
    // The share flagged and the missing scores say more to a person than a decile does.
    const double change =
        level.kind != Level::Kind::kFromScore && evidence >= goal
            ? HUGE_VAL
            : std::min(evidence, goal) * (1 + std::abs(MiddleShare(count) - level.share));
    if (change <= largest_change) continue;
    largest_change = change;
    largest = {time, level, MiddleShare(count)};
  }
  if (sum >= goal) watch.fired = largest;
}

}  // namespace

Interval ScoreProfile::RowsFrom(double score) const {
  const size_t below = std::ranges::lower_bound(scores, score) - scores.begin();
  const int64_t least_below = below == 0 ? 0 : RankInProfile(rows, below - 1) + 1;
  const int64_t most_below = below == scores.size() ? rows : RankInProfile(rows, below);
  return {static_cast<double>(rows - most_below), static_cast<double>(rows - least_below)};
}

ScoreProfile ProfileOfScores(std::span<const double> sorted, int64_t missing,
                             std::optional<double> threshold) {
  ScoreProfile profile{.rows = std::ssize(sorted), .missing = missing};
  for (size_t place = 0; place < std::min<size_t>(sorted.size(), kProfileRanks); ++place)
    profile.scores.push_back(sorted[RankInProfile(profile.rows, place)]);
  if (threshold) profile.flagged = sorted.end() - std::ranges::lower_bound(sorted, *threshold);
  return profile;
}

void ShiftWatch::TakeReference(std::span<const ScoreProfile> profiles, const Terms& terms) {
  // Fewer missing scores than this are not worth waking anyone for.
  constexpr double kHarmlessMissingShare = 0.004;
  levels = {{.kind = Level::Kind::kMissing}};
  if (terms.threshold) levels.push_back({Level::Kind::kFlagged, *terms.threshold});
  for (const double score : ScoresToWatch(profiles)) levels.push_back({.score = score});
  for (Level& level : levels) {
    LevelCount all = {{0, 0}};
    for (const ScoreProfile& profile : profiles) {
      const auto [hits, rows] = CountAt(level, profile);
      all = {{all.hits.lower + hits.lower, all.hits.upper + hits.upper}, all.rows + rows};
    }
    level.share = MiddleShare(all);
    level.usual = LikelyShares(all);
  }
  levels[0].usual = {0, std::max(levels[0].usual.upper, kHarmlessMissingShare)};
}

void ShiftWatch::Add(const ScoreProfile& window, Micros start, Micros end, Micros newest_row_time,
                     const Terms& terms) {
  constexpr Micros kOneDay = Micros{86'400} * 1'000'000;
  constexpr size_t kMostWindowsGathered = 200;
  if (window.rows > 0) {
    if (version && version != window.version) {
      // On any scale, a release is broken if it scores all rows alike, or flags or misses far more.
      const bool has_another_scale =
          window.rows < 100 || window.scores.front() != window.scores.back();
      if (has_reference() && !fired)
        JudgeShift(window, newest_row_time, terms, *this, has_another_scale);
      *this = {.fired = fired};
    }
    version = window.version;
    usual_rows = static_cast<double>(window.rows);
  }
  // What the first week shows is part of the usual cycles, unless it is a change of more than
  // `size`.
  const auto allow_for = [this](const ScoreProfile& seen, std::optional<double> size) {
    for (Level& level : levels) {
      const LevelCount count = CountAt(level, seen);
      if (count.rows == 0) continue;
      const Interval likely = LikelyShares(count);
      if (size && (likely.lower > WithOddsTimes(level.usual.upper, *size) ||
                   likely.upper < WithOddsTimes(level.usual.lower, 1 / *size))) {
        continue;
      }
      level.usual = {std::min(level.usual.lower, likely.upper),
                     std::max(level.usual.upper, likely.lower)};
    }
  };
  if (has_reference()) {
    if (!fired) JudgeShift(window, newest_row_time, terms, *this);
    if (!fired && start_time && end <= *start_time + 7 * kOneDay) allow_for(window, terms.size);
    return;
  }
  if (window.rows == 0) return;
  start_time = start_time.value_or(start);
  gathered.push_back(window);
  int64_t rows = 0;
  for (const ScoreProfile& profile : gathered) rows += profile.rows;
  const Micros span = end - *start_time;
  const bool cannot_wait = span >= 7 * kOneDay || gathered.size() >= kMostWindowsGathered;
  if (cannot_wait ? rows < 100 : span < kOneDay || rows < 500) return;
  TakeReference(gathered, terms);
  for (const ScoreProfile& profile : std::exchange(gathered, {})) allow_for(profile, std::nullopt);
}

void ShiftWatch::Restart() {
  fired.reset();
  for (Level& level : levels) level.rises = level.falls = 0;
}

bool ShiftWatch::LooksCut(const ScoreProfile& window) const {
  const auto rows = static_cast<double>(window.rows);
  if (rows < 100 || rows >= 0.95 * usual_rows || version != window.version) return false;
  return std::ranges::any_of(levels, [&](const Level& level) {
    if (level.kind != Level::Kind::kFromScore || std::abs(level.share - 0.5) > 0.43) return false;
    const Interval hits = window.RowsFrom(level.score);
    return hits.lower == 0 || hits.upper == rows;
  });
}

}  // namespace rankbound
