#ifndef RANKBOUND_CORE_BOUND_SHARE_BET_H_
#define RANKBOUND_CORE_BOUND_SHARE_BET_H_

#include <span>
#include <vector>

#include "core/base/delta.h"

namespace rankbound {

// The pair bet with no pairs: a test of the share (sum of E a_s) / (sum of b_s), where unit s has a
// whole b_s that is held fixed and a part a_s of it. The units must be independent, but need
// neither a cap nor one distribution. Derived in docs/sample-bounds.md. Immutable.
class ShareBet {
 public:
  // Some whole must be above 0.
  ShareBet(std::span<const double> parts, std::span<const double> wholes);

  // At least 0 if a true share of `share` or less is ruled out, which is wrong with a chance of at
  // most delta. It rises with each part, and as `share` falls.
  double Evidence(double share, Delta delta) const;
  // Of the rest of each whole.
  ShareBet Mirrored() const;

 private:
  // Units that are alike, as shares of all wholes.
  struct Kind {
    double part;
    double whole;
    double units;
  };

  std::vector<Kind> kinds_;
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_BOUND_SHARE_BET_H_
