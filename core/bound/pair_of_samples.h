#ifndef RANKBOUND_CORE_BOUND_PAIR_OF_SAMPLES_H_
#define RANKBOUND_CORE_BOUND_PAIR_OF_SAMPLES_H_

#include <vector>

#include "core/base/delta.h"

namespace rankbound {

// One way to divide a chance of failure between a one-sided bound on each of two quantities.
struct DeltaPair {
  Delta first;
  Delta second;
};

// How the data behind two bounds are related. It may depend on counts, but not on scores.
struct PairOfSamples {
  // With chance 1 - delta, both bounds hold for at least one of these pairs. So whatever follows
  // from every one of the pairs is true. Derived in docs/sample-bounds.md, under "Two samples".
  std::vector<DeltaPair> Divisions(Delta delta) const;

  bool are_independent = false;  // Otherwise there is one pair, of two halves.
  double first_size = 1;
  double second_size = 1;
  int steps = 48;       // More are tighter, and slower.
  double shape = 1.25;  // That of NormalStaircase. A larger one suits quantities of unlike weight.
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_BOUND_PAIR_OF_SAMPLES_H_
