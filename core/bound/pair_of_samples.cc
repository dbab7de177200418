#include "core/bound/pair_of_samples.h"

#include "core/base/distributions.h"
#include "core/bound/two_stage_bound.h"

namespace rankbound {

std::vector<DeltaPair> PairOfSamples::Divisions(Delta delta) const {
  if (!are_independent) return {{delta.Split(2), delta.Split(2)}};
  const NormalStaircase staircase(first_size, second_size, delta, steps, shape);
  std::vector<DeltaPair> pairs;
  for (const auto& [a, b] : staircase.corners()) {
    const Delta of_smaller = *Delta::FromValue(NormalCdf(-a));
    const Delta of_larger = *Delta::FromValue(NormalCdf(-b));
    pairs.push_back(first_size <= second_size ? DeltaPair{of_smaller, of_larger}
                                              : DeltaPair{of_larger, of_smaller});
  }
  return pairs;
}

}  // namespace rankbound
