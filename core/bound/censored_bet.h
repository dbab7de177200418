#ifndef RANKBOUND_CORE_BOUND_CENSORED_BET_H_
#define RANKBOUND_CORE_BOUND_CENSORED_BET_H_

#include <span>
#include <vector>

#include "core/base/delta.h"
#include "core/base/work.h"
#include "core/bound/pair_terms.h"

// Bets on figures of the whole population at a horizon, from rows that carry CensoringWeights. Each
// is wrong with a chance of at most delta if the rows are independent draws, and the ends of their
// follow-up are independent of their scores and events. The weights need no cap. Derived in
// docs/censoring.md.
namespace rankbound {

struct CensoredRows {
  // Of all rows, those of weight 0 included.
  static CensoredRows Of(std::span<const double> censoring_weights);

  double count = 0;
  double largest_weight = 1;
};

// A test of the share E a / E b, where a row's part a and the rest b - a of its whole are each from
// 0 to 1, and depend only on its scores and on its label at the horizon. Immutable.
class CensoredShareBet {
 public:
  // Each part and whole is times its row's weight. Rows that have neither may be left out.
  CensoredShareBet(std::span<const double> parts, std::span<const double> wholes,
                   CensoredRows rows);

  // At least 0 if a true share of `share` or less is ruled out. It never exceeds a value that rises
  // with each part, and as `share` falls.
  double Evidence(double share, Delta delta) const;
  // Of the rest of each whole.
  CensoredShareBet Mirrored() const;

  double row_count() const { return rows_.count; }

 private:
  // Rows that are alike, over the largest weight.
  struct Kind {
    double part;
    double rest;
    double rows;
  };

  CensoredRows rows_;
  std::vector<Kind> kinds_;
};

// A lower bound on the mean outcome of a row with an event by the horizon and a row without one or,
// when `mirrored`, on one minus that. Each unit of `terms` is one row whose mass is its weight, and
// above 0. Meaningless once `work` has stopped.
double CensoredAucLowerEnd(const PairTerms& terms, CensoredRows rows, bool mirrored, Delta delta,
                           Work& work);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_BOUND_CENSORED_BET_H_
