#include "core/sample/censoring.h"

#include "core/sample/sort.h"

namespace rankbound {

std::vector<double> CensoringWeights(std::span<const double> times, std::span<const uint8_t> events,
                                     std::span<const double> masses, double horizon) {
  const auto mass_of = [masses](size_t row) { return masses.empty() ? 1 : masses[row]; };
  const std::vector<uint32_t> order = AscendingOrder(times);
  std::vector<double> weights(times.size());
  // From the last time back, so that the mass still followed is a sum and not a difference. A row's
  // weight is first taken relative to that of the rows which reach the horizon.
  double followed = 0;
  double relative = 1;
  for (size_t end = order.size(), begin = end; end > 0; end = begin) {
    while (begin > 0 && times[order[begin - 1]] == times[order[end - 1]]) --begin;
    const std::span<const uint32_t> tie(&order[begin], end - begin);
    double lost = 0;
    for (const uint32_t row : tie) {
      if (OutcomeAt(horizon, times[row], events[row]) == AtHorizon::kUnknown) lost += mass_of(row);
    }
    // Of an event and an end of follow-up at one time, the event comes first.
    if (lost > 0) relative *= followed / (followed + lost);
    for (const uint32_t row : tie) {
      followed += mass_of(row);
      if (OutcomeAt(horizon, times[row], events[row]) != AtHorizon::kUnknown)
        weights[row] = mass_of(row) * relative;
    }
  }
  for (double& weight : weights) weight /= relative;
  return weights;
}

}  // namespace rankbound
