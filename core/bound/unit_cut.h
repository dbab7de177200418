#ifndef RANKBOUND_CORE_BOUND_UNIT_CUT_H_
#define RANKBOUND_CORE_BOUND_UNIT_CUT_H_

#include <span>
#include <vector>

#include "core/bound/outcome_table.h"
#include "core/bound/unit_bet.h"

namespace rankbound {

// Some independent units: subjects, or single weighted rows. A unit's weights add up to at most 1.
struct UnitSide {
  // One scorer's view of the rows. Entries come from the lowest score up.
  struct Rows {
    std::vector<OutcomeTable::Entry> positives;
    std::vector<OutcomeTable::Entry> negatives;
  };

  std::vector<Rows> by_scorer;
  std::vector<double> copies;  // By unit: how many units it stands for.
};

// The units cut into two sides by something that is unrelated to their scores.
//
// Let unit s have the weight p_s in the positive class and q_s in the negative, and let A_st add up
// the weighted outcomes of s's positives against t's negatives, averaged over the scorers. For s on
// one side and t on the other, the true mean outcome is the g at which
//
//   h(s, t) = A_st + A_ts - g (p_s q_t + p_t q_s)
//
// has mean 0. Derived in docs/sample-bounds.md. Immutable.
class UnitCut final : public UnitFactors {
 public:
  // `first` stands for no more units than `second`.
  UnitCut(const UnitSide& first, const UnitSide& second);

  // LogScaledProduct of the factors.
  double LogWealth(double g, double lambda, bool mirrored, std::vector<double>& scales,
                   double hopeless) const override;
  Forecast MakeForecast() const override;
  size_t line_count() const override { return rows_.copies.size() + columns_.copies.size(); }

 private:
  struct Masses {
    explicit Masses(const UnitSide& side);

    std::vector<double> positive;  // p, by unit, or nothing if the side has no positives.
    std::vector<double> negative;  // q.
    std::vector<double> copies;
  };

  // Adds the product of stake h, or of its transpose, with `in` to `out`.
  void AddGains(double g, double stake, bool transposed, std::span<const double> in,
                std::span<double> out, std::vector<double>& scratch) const;

  Masses rows_;
  Masses columns_;
  // By scorer.
  std::vector<OutcomeTable> wins_as_positive_;    // A_st.
  std::vector<OutcomeTable> losses_as_negative_;  // p_t q_s - A_ts.
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_BOUND_UNIT_CUT_H_
