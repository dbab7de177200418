#include "core/metric/smoothed_rank.h"

#include <cmath>

namespace rankbound {

double UsualBandwidth(std::span<const double> scores) {
  const auto size = static_cast<double>(scores.size());
  double mean = 0;
  for (const double score : scores) mean += score / size;
  double variance = 0;
  for (const double score : scores) variance += (score - mean) * (score - mean) / size;
  return (variance > 0 ? std::sqrt(variance) : 1) * std::pow(size, -0.2);
}

SmoothedRank::SmoothedRank(std::span<const double> scores, size_t positive_count, const Phi& phi,
                           const Smoothing& smoothing)
    : sums_(scores, smoothing.kernel, smoothing.bandwidth),
      bandwidth_(smoothing.bandwidth),
      slopes_(scores.size()) {
  const std::vector<double> ranks =
      sums_.OfDistribution(std::vector<double>(scores.size(), 1.0 / scores.size()));
  const bool soft_jump = phi.kind() == Phi::Kind::kRankingTheBest && smoothing.jump_width > 0;
  for (size_t row = 0; row < positive_count; ++row) {
    const double rank = ranks[row];
    if (soft_jump) {
      const double gate = 1 / (1 + std::exp((phi.parameter() - rank) / smoothing.jump_width));
      value_ += rank * gate;
      slopes_[row] = gate + rank * gate * (1 - gate) / smoothing.jump_width;
    } else {
      value_ += phi.Value(rank);
      slopes_[row] = phi.Slope(rank);
    }
    slopes_[row] /= positive_count;
  }
  value_ /= positive_count;
}

// Raising a score lifts its own rank, and lowers that of each positive near it.
std::vector<double> SmoothedRank::Gradient() const {
  const size_t count = slopes_.size();
  std::vector<double> gradient = sums_.OfDensity(std::vector<double>(count, 1));
  const std::vector<double> lowered = sums_.OfDensity(slopes_);
  for (size_t row = 0; row < count; ++row) {
    gradient[row] = (slopes_[row] * gradient[row] - lowered[row]) / (count * bandwidth_);
  }
  return gradient;
}

}  // namespace rankbound
