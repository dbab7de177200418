#include "core/base/random.h"

#include <cmath>
#include <numbers>

namespace rankbound {

Random::Random(uint64_t seed, uint64_t stream) {
  constexpr uint64_t kGoldenGamma = 0x9E3779B97F4A7C15;
  uint64_t counter = Mix64(Mix64(seed + kGoldenGamma) + stream);
  for (uint64_t& word : state_) word = Mix64(counter += kGoldenGamma);
}

double Random::Normal() {
  const double radius = std::sqrt(-2 * std::log(1 - Uniform()));
  return radius * std::cos(2 * std::numbers::pi * Uniform());
}

}  // namespace rankbound
