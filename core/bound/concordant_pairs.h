#ifndef RANKBOUND_CORE_BOUND_CONCORDANT_PAIRS_H_
#define RANKBOUND_CORE_BOUND_CONCORDANT_PAIRS_H_

#include <cstdint>
#include <span>
#include <vector>

#include "core/bound/pair_terms.h"

namespace rankbound {

// The pairs of Harrell's C, added up by unit.
//
// Two rows are a pair if one is known to have had its event first: the other's event came later, or
// its follow-up lasted at least as long. The outcome is 1 if the first has the higher score, and
// 1/2 for equal scores. A pair counts by the product of its two masses. Immutable.
class ConcordantPairs final : public FixedPairs {
 public:
  struct Rows {
    std::span<const double> times;
    std::span<const uint8_t> events;
    std::span<const double> masses;
    // From 0 to unit_count - 1. If it is empty, each row is a unit, in an order of this class's.
    std::span<const uint32_t> units;
    size_t unit_count = 0;
  };

  // A pair's outcome is that under the scores `a` or, if `b` is not empty, the mean of that and of
  // 1 less the outcome under `b`.
  ConcordantPairs(const Rows& rows, std::span<const double> a, std::span<const double> b = {});

  Eigen::Index unit_count() const override { return own_.pairs.size(); }
  bool is_difference() const override { return ranks_.size() > 1; }
  // Takes O(n log n) for n rows, and O(n) if every v is 1.
  UnitValues Pull(const Form& form, const UnitValues& v) const override;
  UnitValues Own(const Form& form) const override;
  // A unit's pairs in which it has the first event take the place of its positives.
  Sizes sizes() const override;
  double mass() const override { return whole_.pairs.sum() / 2; }

  // Over all pairs, those within a unit included. Needs mass() above 0.
  double mean_outcome() const { return whole_.outcomes.sum() / whole_.pairs.sum(); }
  // The infinitesimal jackknife's standard error of that.
  double StandardError() const;

  // What it keeps of a row under one scorer, and takes in a Pull.
  static constexpr size_t kBytesPerRow = 160;

 private:
  struct Entry {
    double mass;
    uint32_t unit;
    bool is_event;
    bool ends_a_tie;  // Events at one time are a tie, and any other row is one alone.
  };
  // The different scores from 0 up.
  struct Ranks {
    std::vector<uint32_t> of_entries;
    uint32_t count = 0;
  };
  struct Sums {
    UnitValues outcomes;
    UnitValues pairs;
  };

  static Ranks RanksOf(std::span<const double> scores);
  static void Sweep(std::span<const Entry> entries, std::span<const Ranks> by_scorer,
                    const UnitValues& v, Sums& sums);
  Sums SumsWith(const UnitValues& v) const;
  void AddOwnPairs();

  std::vector<Entry> entries_;  // By time, and at one time the events first.
  std::vector<Ranks> ranks_;    // By scorer.
  Sums own_;
  Sums whole_;  // Over all pairs that a unit is in. Its own count twice.
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_BOUND_CONCORDANT_PAIRS_H_
