#include "core/table/typed/narrow_floats.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <vector>

namespace rankbound {
namespace {

constexpr uint16_t kHalfSign = 0x8000;
constexpr uint16_t kHalfInfinity = 0x7C00;

// `format` is whatever std::to_chars takes after the value.
template <typename... Format>
double PrintedAndRead(auto value, Format... format) {
  std::array<char, 32> text;
  double read = 0;
  std::from_chars(text.data(), std::to_chars(text.begin(), text.end(), value, format...).ptr, read);
  return read;
}

double ShortestForHalf(uint16_t bits) {
  const double value = ValueOfHalf(bits);
  const double below = ValueOfHalf(bits - 1);
  const double above = bits + 1 == kHalfInfinity ? 2 * value - below : ValueOfHalf(bits + 1);
  // Whole numbers print as they are.
  for (int digits = 1; value != std::floor(value); ++digits) {
    const double read = PrintedAndRead(value, std::chars_format::general, digits);
    if (read > (below + value) / 2 && read < (value + above) / 2) return read;
  }
  return value;
}

}  // namespace

double SingleAsPrinted(float value) {
  static constexpr std::array kPowers = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                         1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                         1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
  const double exact = value;
  const double size = std::abs(exact);
  if (!(size >= 1e-12 && size < 1e5))
    return size == 0 || !std::isfinite(size) ? exact : PrintedAndRead(value);
  // Six digits are coarser than a float32, and nine always tell it from its neighbours.
  const auto bits = std::bit_cast<uint32_t>(value);
  size_t six_digits = 5 - (((static_cast<int>((bits >> 23) & 0xFF) - 127) * 1233) >> 12);
  six_digits -= size * kPowers[six_digits] >= 1e6;
  std::array<double, 4> rounded;
  unsigned fitting = 1U << 3;
  for (size_t more = 0; more < rounded.size(); ++more) {
    constexpr double kDropsTheFraction = 0x1.8p52;
    const double scale = kPowers[six_digits + more];
    rounded[more] = (exact * scale + kDropsTheFraction - kDropsTheFraction) / scale;
    fitting |= static_cast<unsigned>(static_cast<float>(rounded[more]) == value) << more;
  }
  // More numbers round to a power of two from above than from below, so the nearest may not do.
  if ((bits << 9) == 0 && (fitting & 1) == 0) return PrintedAndRead(value);
  return rounded[std::countr_zero(fitting)];
}

double ThresholdForPrintedScores(double threshold) {
  if (threshold == std::floor(threshold)) return threshold;
  const auto single = static_cast<float>(threshold);
  return single == threshold ? std::min(threshold, SingleAsPrinted(single)) : threshold;
}

double HalfAsPrinted(uint16_t bits) {
  static const auto& printed = *[] {
    auto* all = new std::vector<double>{0};
    for (uint16_t each = 1; each < kHalfInfinity; ++each) all->push_back(ShortestForHalf(each));
    return all;
  }();
  const size_t size = bits & ~kHalfSign;
  if (size >= printed.size()) return ValueOfHalf(bits);
  return (bits & kHalfSign) != 0 ? -printed[size] : printed[size];
}

double ValueOfHalf(uint16_t bits) {
  const int exponent = (bits >> 10) & 31;
  const int fraction = bits & 1023;
  const double size = exponent == 0   ? std::ldexp(fraction, -24)
                      : exponent < 31 ? std::ldexp(1024 + fraction, exponent - 25)
                      : fraction == 0 ? HUGE_VAL
                                      : NAN;
  return (bits & kHalfSign) != 0 ? -size : size;
}

}  // namespace rankbound
