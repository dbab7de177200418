#ifndef RANKBOUND_CORE_INTERVAL_INTERNAL_UNIT_CUT_H_
#define RANKBOUND_CORE_INTERVAL_INTERNAL_UNIT_CUT_H_

#include <span>
#include <vector>

#include "core/interval/internal/outcome_table.h"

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
class UnitCut {
 public:
  // LogWealth to second order in lambda, from the means of h by row and by column:
  //
  //   lambda k mean(h) - lambda^2 / 2 (sum of row means^2 + (k/M)^2 sum of centred column means^2).
  //
  // It is no bound, and only guides a search.
  struct Forecast {
    double LogWealth(double g, double lambda, bool mirrored) const;

    // Of polynomials in g, from the constant term up.
    double total[2] = {0, 0};
    double squares[3] = {0, 0, 0};
  };

  // `first` stands for no more units than `second`.
  UnitCut(const UnitSide& first, const UnitSide& second);

  // LogScaledProduct of the factors 1 + lambda h, for 0 < lambda < 1 / g. When `mirrored`, the
  // outcomes and g are those of one minus the mean outcome. `scales` starts empty.
  double LogWealth(double g, double lambda, bool mirrored, std::vector<double>& scales,
                   double hopeless) const;

  Forecast MakeForecast() const;

  // The rows and columns that are given, which the time of LogWealth goes by.
  size_t line_count() const { return rows_.copies.size() + columns_.copies.size(); }

 private:
  struct Masses {
    explicit Masses(const UnitSide& side);

    std::vector<double> positive;  // p, by unit.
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

#endif  // RANKBOUND_CORE_INTERVAL_INTERNAL_UNIT_CUT_H_
