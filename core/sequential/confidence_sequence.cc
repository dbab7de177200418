#include "core/sequential/confidence_sequence.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/bisect.h"

namespace rankbound {
namespace {

using Masses = ConfidenceSequence::State;

// Gambler j stakes the share 0.9 / 2^j of his wealth. The first six split most of the starting
// money; the rest keep the interval shrinking over billions of rows.
constexpr int kGamblers = 14;
double StartingMoney(int gambler) { return std::ldexp(1.0 / 7, -std::max(0, gambler - 5)); }

// Whether betting that the mean is above `mean` has multiplied the money by 1 / delta. A stake
// c turns a block's AUC Z into the factor 1 + c (Z / mean - 1).
bool IsRuledOutAsTooLow(const Masses& mass, double mean, Delta delta) {
  double wealth = 0;
  for (int gambler = 0; gambler < kGamblers; ++gambler) {
    const double stake = std::ldexp(0.9, -gambler);
    double log_growth = 0;
    for (int step = 0; step <= ConfidenceSequence::kSteps; ++step) {
      if (mass[step] == 0) continue;
      const double value = static_cast<double>(step) / ConfidenceSequence::kSteps;
      log_growth += mass[step] * std::log1p(stake * (value / mean - 1));
    }
    wealth += StartingMoney(gambler) * std::exp(log_growth);
    if (wealth * delta.value() >= 1) return true;
  }
  return false;
}

double LowerEndOfSequence(const Masses& mass, double estimate, Delta delta) {
  if (estimate <= 0) return 0;
  const auto too_low = [&](double mean) { return IsRuledOutAsTooLow(mass, mean, delta); };
  return LastRuledOut(0, estimate, too_low, /*halvings=*/22);
}

}  // namespace

void ConfidenceSequence::Add(double value) {
  const int below = std::min(static_cast<int>(value * kSteps), kSteps - 1);
  const double share_above = value * kSteps - below;
  mass_[below] += 1 - share_above;
  mass_[below + 1] += share_above;
}

std::optional<double> ConfidenceSequence::Mean() const {
  const double count = std::accumulate(mass_.begin(), mass_.end(), 0.0);
  if (count == 0) return std::nullopt;
  double steps = 0;
  for (int step = 0; step <= kSteps; ++step) steps += mass_[step] * step;
  return steps / kSteps / count;
}

Interval ConfidenceSequence::IntervalAt(Delta delta) const {
  const std::optional<double> mean = Mean();
  if (!mean.has_value()) return {};
  Masses mirrored;
  std::reverse_copy(mass_.begin(), mass_.end(), mirrored.begin());
  return {LowerEndOfSequence(mass_, *mean, delta.Split(2)),
          1 - LowerEndOfSequence(mirrored, 1 - *mean, delta.Split(2))};
}

Guarantee ConfidenceSequence::AucGuarantee(Delta delta) {
  Guarantee guarantee{.method = "block-sequence/1",
                      .confidence = delta.confidence(),
                      .kind = GuaranteeKind::kAnytime};
  guarantee.Assume({assumption::kSteadyAuc});
  return guarantee;
}

}  // namespace rankbound
