#include "core/bound/concordant_pairs.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "core/sample/sort.h"

namespace rankbound {
namespace {

// The mass at each rank, as a Fenwick tree whose nodes have eight children. A node fills one line
// of the cache, and no step depends on the bits of a rank, so no branch is mispredicted.
class MassByRank {
 public:
  explicit MassByRank(size_t ranks) {
    size_t nodes = 0;
    do {
      ranks = (ranks + kWidth - 1) / kWidth;
      starts_[levels_++] = nodes;
      nodes += ranks;
    } while (ranks > 1);
    nodes_.resize(nodes);
  }

  void Clear() { std::ranges::fill(nodes_, Node{}); }

  void Add(uint32_t rank, double mass) {
    // What each child gains from a mass under one of them. A leaf also counts half of its own.
    static constexpr double kGains[2][2 * kWidth - 1] = {
        {0, 0, 0, 0, 0, 0, 0, 0.5, 1, 1, 1, 1, 1, 1, 1},
        {0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1}};
    using Line = Eigen::Array<double, kWidth, 1>;
    for (int level = 0; level < levels_; ++level, rank /= kWidth) {
      Line::MapAligned(nodes_[starts_[level] + rank / kWidth].before.data()) +=
          mass * Line::Map(&kGains[level > 0][kWidth - 1 - rank % kWidth]);
    }
  }

  // What lies below the rank, and half of what lies at it.
  double Beaten(uint32_t rank) const {
    double sum = 0;
    for (int level = 0; level < levels_; ++level, rank /= kWidth)
      sum += nodes_[starts_[level] + rank / kWidth].before[rank % kWidth];
    return sum;
  }

  // GCC drops a call that only prefetches, unless it is inlined first.
  [[gnu::always_inline]] void Prefetch(uint32_t rank) const {
    __builtin_prefetch(&nodes_[rank / kWidth]);
    __builtin_prefetch(&nodes_[starts_[1] + rank / kWidth / kWidth]);
  }

 private:
  static constexpr int kWidth = 8;
  struct alignas(64) Node {
    std::array<double, kWidth> before = {};  // For each child, the mass under those before it.
  };

  std::vector<Node> nodes_;
  std::array<size_t, 11> starts_ = {};  // Of each level, from the leaves up.
  int levels_ = 0;
};

constexpr size_t kRanksFetchedAhead = 24;

}  // namespace

ConcordantPairs::ConcordantPairs(const Rows& rows, std::span<const double> a,
                                 std::span<const double> b) {
  std::vector<uint32_t> order = AscendingOrder(rows.times);
  const auto is_event = [&rows](uint32_t row) { return rows.events[row] != 0; };
  entries_.reserve(order.size());
  for (auto begin = order.begin(), end = begin; begin != order.end(); begin = end) {
    while (end != order.end() && rows.times[*end] == rows.times[*begin]) ++end;
    const auto censored = std::partition(begin, end, is_event);
    for (auto row = begin; row != end; ++row) {
      const auto place = static_cast<uint32_t>(entries_.size());
      entries_.push_back({rows.masses[*row], rows.units.empty() ? place : rows.units[*row],
                          is_event(*row), row + 1 >= censored});
    }
  }
  std::vector<double> scores(order.size());
  for (const auto& [given, sign] : {std::pair{a, 1.0}, {b, -1.0}}) {
    if (given.empty()) continue;
    for (size_t place = 0; place < order.size(); ++place)
      scores[place] = sign * given[order[place]];
    ranks_.push_back(RanksOf(scores));
  }
  const auto units = static_cast<Eigen::Index>(rows.units.empty() ? order.size() : rows.unit_count);
  own_ = {UnitValues::Zero(units), UnitValues::Zero(units)};
  if (!rows.units.empty()) AddOwnPairs();
  whole_ = SumsWith(UnitValues::Ones(units));
}

ConcordantPairs::Ranks ConcordantPairs::RanksOf(std::span<const double> scores) {
  const std::vector<uint32_t> order = AscendingOrder(scores);
  Ranks ranks{std::vector<uint32_t>(scores.size())};
  for (size_t place = 0; place < order.size(); ++place) {
    ranks.count += place == 0 || scores[order[place]] != scores[order[place - 1]];
    ranks.of_entries[order[place]] = ranks.count - 1;
  }
  return ranks;
}

// Each row gets its pairs with the events before it, and then each event those with the rows after.
void ConcordantPairs::Sweep(std::span<const Entry> entries, std::span<const Ranks> by_scorer,
                            const UnitValues& v, Sums& sums) {
  // A unit's numbers lie anywhere in memory, so the sweeps keep to those of the rows.
  std::vector<double> masses(entries.size()), outcomes(entries.size()), pairs(entries.size());
  for (size_t place = 0; place < entries.size(); ++place)
    masses[place] = entries[place].mass * v[entries[place].unit];
  const size_t last = entries.size() - 1;
  for (const auto& [ranks, rank_count] : by_scorer) {
    MassByRank seen(rank_count);
    double total = 0;
    for (size_t place = 0, begin = 0; place <= last; ++place) {
      seen.Prefetch(ranks[std::min(place + kRanksFetchedAhead, last)]);
      outcomes[place] += total - seen.Beaten(ranks[place]);
      pairs[place] += total;
      if (!entries[place].ends_a_tie) continue;
      for (begin = entries[place].is_event ? begin : place + 1; begin <= place; ++begin) {
        seen.Add(ranks[begin], masses[begin]);
        total += masses[begin];
      }
    }

    seen.Clear();
    total = 0;
    for (size_t place = last + 1, end = place; place-- > 0;) {
      seen.Prefetch(ranks[place - std::min(place, kRanksFetchedAhead)]);
      for (; entries[place].ends_a_tie && end > place + 1; --end) {
        seen.Add(ranks[end - 1], masses[end - 1]);
        total += masses[end - 1];
      }
      if (!entries[place].is_event) continue;
      outcomes[place] += seen.Beaten(ranks[place]);
      pairs[place] += total;
    }
  }
  const double each = 1 / static_cast<double>(by_scorer.size());
  for (size_t place = 0; place <= last; ++place) {
    sums.outcomes[entries[place].unit] += each * entries[place].mass * outcomes[place];
    sums.pairs[entries[place].unit] += each * entries[place].mass * pairs[place];
  }
}

ConcordantPairs::Sums ConcordantPairs::SumsWith(const UnitValues& v) const {
  Sums sums{UnitValues::Zero(v.size()), UnitValues::Zero(v.size())};
  Sweep(entries_, ranks_, v, sums);
  return sums;
}

void ConcordantPairs::AddOwnPairs() {
  std::vector<uint32_t> tie_of(entries_.size());
  std::vector<double> units(entries_.size());
  for (uint32_t place = 0, tie = 0; place < entries_.size(); tie += entries_[place++].ends_a_tie) {
    tie_of[place] = tie;
    units[place] = entries_[place].unit;
  }
  const std::vector<uint32_t> order = AscendingOrder(units);
  const UnitValues ones = UnitValues::Ones(unit_count());
  std::vector<Entry> own;
  std::vector<Ranks> own_ranks(ranks_.size());
  std::vector<uint32_t> sorted;
  for (size_t begin = 0, end = 0; begin < order.size(); begin = end) {
    own.clear();
    for (; end < order.size() && units[order[end]] == units[order[begin]]; ++end) {
      if (!own.empty()) own.back().ends_a_tie = tie_of[order[end]] != tie_of[order[end - 1]];
      own.push_back(entries_[order[end]]);
      own.back().ends_a_tie = true;
    }
    if (own.size() < 2 || std::ranges::none_of(own, &Entry::is_event)) continue;
    for (size_t scorer = 0; scorer < ranks_.size(); ++scorer) {
      sorted.clear();
      for (size_t place = begin; place < end; ++place)
        sorted.push_back(ranks_[scorer].of_entries[order[place]]);
      own_ranks[scorer] = {sorted, static_cast<uint32_t>(sorted.size())};
      std::ranges::sort(sorted);
      for (uint32_t& rank : own_ranks[scorer].of_entries)
        rank = std::ranges::lower_bound(sorted, rank) - sorted.begin();
    }
    Sweep(own, own_ranks, ones, own_);
  }
  own_.outcomes /= 2;
  own_.pairs /= 2;
}

UnitValues ConcordantPairs::Pull(const Form& form, const UnitValues& v) const {
  const auto pull_of = [&](const Sums& sums) -> UnitValues {
    return form.outcomes * (sums.outcomes - 2 * own_.outcomes * v) +
           form.pairs * (sums.pairs - 2 * own_.pairs * v) + form.constant * (v.sum() - v);
  };
  return (v == 1).all() ? pull_of(whole_) : pull_of(SumsWith(v));
}

UnitValues ConcordantPairs::Own(const Form& form) const {
  return form.outcomes * own_.outcomes + form.pairs * own_.pairs;
}

FixedPairs::Sizes ConcordantPairs::sizes() const {
  UnitValues first = UnitValues::Zero(unit_count());
  double later = 0;
  double from_here = 0;
  for (auto entry = entries_.rbegin(); entry != entries_.rend(); ++entry) {
    if (entry->ends_a_tie) later = from_here;
    from_here += entry->mass;
    if (entry->is_event) first[entry->unit] += entry->mass * later;
  }
  return {first / mass(), (whole_.pairs - first).max(0) / mass(),
          (whole_.pairs - own_.pairs) / mass()};
}

double ConcordantPairs::StandardError() const {
  return std::sqrt((whole_.outcomes - mean_outcome() * whole_.pairs).square().sum()) / mass();
}

}  // namespace rankbound
