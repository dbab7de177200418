#include "core/table/number.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>

// Reading a table is mostly this. Knowing where the cell ends, it takes eight digits at a time with
// few branches that depend on them. Whatever it cannot settle goes to std::from_chars.
//
// With std::from_chars alone, `predict` on a table of features is more than a tenth slower.
// tests/benchmarks/number_benchmark.cc compares the two, and docs/benchmarks.md has the figures.

namespace rankbound {
namespace {

constexpr size_t kLongestQuick = 24;
constexpr uint64_t kEachByte = 0x0101010101010101;
constexpr uint64_t kEightZeros = '0' * kEachByte;

struct PowerOfTen {
  uint64_t whole;       // Up to 10^19.
  double real;          // Exact up to 10^22.
  uint64_t reciprocal;  // 10^-n is reciprocal * 2^exponent, at most one unit too low.
  int exponent;
};

constexpr auto kPowersOfTen = [] {
  std::array<PowerOfTen, kLongestQuick> powers{};
  uint64_t five = 1;
  for (int n = 0; n < static_cast<int>(powers.size()); ++n, five *= 5) {
    const int zeros = std::countl_zero(five);
    powers[n] = {five << n, static_cast<double>(five) * (1 << n),
                 static_cast<uint64_t>(((__uint128_t{1} << 127) - 1) / (five << zeros)),
                 zeros - 127 - n};
  }
  return powers;
}();

template <typename Word>
uint64_t Load(const char* at) {
  Word word;
  std::memcpy(&word, at, sizeof(word));
  return word;
}

uint64_t LowBytes(size_t count) { return ((uint64_t{1} << 4 * count) << 4 * count) - 1; }

// Up to eight characters, after as many zeros as they lack.
uint64_t LoadPadded(const char* at, size_t size) {
  if (size >= 8) return Load<uint64_t>(at);
  const uint64_t word = size >= 4
                            ? Load<uint32_t>(at) | Load<uint32_t>(at + size - 4) << 8 * (size - 4)
                            : Load<uint8_t>(at) | Load<uint8_t>(at + size / 2) << 8 * (size / 2) |
                                  Load<uint8_t>(at + size - 1) << 8 * (size - 1);
  return word << 8 * (8 - size) | kEightZeros >> 8 * size;
}

// The value of eight characters, the first in the lowest byte. Each multiplication joins
// neighbours: digits into pairs (10a + b), pairs into fours (100a + b), and fours into the whole
// (10000a + b). Sets bits of `faults` unless all eight are digits: adding 0x46 to a byte above '9',
// or taking '0' from one below '0', sets its top bit.
uint64_t EightDigits(uint64_t word, uint64_t& faults) {
  faults |= ((word + 0x46 * kEachByte) | (word - kEightZeros)) & 0x80 * kEachByte;
  word = ((word - kEightZeros) * (10 << 8 | 1)) >> 8 & 0x00FF00FF00FF00FF;
  word = (word * (100 << 16 | 1)) >> 16 & 0x0000FFFF0000FFFF;
  return (word * (uint64_t{10000} << 32 | 1)) >> 32;
}

// digits / 10^places. The product below is at most two units under the exact quotient, so it
// rounds the same way unless a rounding boundary, a multiple of 512, is that near.
bool DivideByPowerOfTen(uint64_t digits, size_t places, double& value) {
  if (digits == 0) return false;
  const PowerOfTen& power = kPowersOfTen[places];
  const int zeros = std::countl_zero(digits);
  const auto product = static_cast<uint64_t>(__uint128_t{digits << zeros} * power.reciprocal >> 64);
  const auto scale = static_cast<uint64_t>(1023 + 65 + power.exponent - zeros) << 52;
  value = static_cast<double>(static_cast<int64_t>(product >> 1)) * std::bit_cast<double>(scale);
  return (product + 2) % 512 >= 4;
}

// Digits, with perhaps a decimal mark among the first eight characters.
bool ParseUnsigned(const char* at, size_t size, char mark, double& value) {
  uint64_t first = LoadPadded(at, size);
  size_t places = 0;
  // The mark becomes a zero byte, which is the first to borrow when 1 is taken from each.
  const uint64_t difference = first ^ mark * kEachByte;
  if (const uint64_t found = (difference - kEachByte) & ~difference & 0x80 * kEachByte) {
    if (size == 1) return false;
    const size_t before = std::countr_zero(found) / 8;
    // Closes the gap: "12.34" becomes "01234".
    first = (first & ~LowBytes(before + 1)) | (first & LowBytes(before)) << 8 | '0';
    places = std::max<size_t>(size, 8) - before - 1;
  }
  uint64_t faults = 0;
  uint64_t digits = EightDigits(first, faults);
  if (size > 8) {
    if (size > 16) digits = digits * 100'000'000 + EightDigits(Load<uint64_t>(at + 8), faults);
    const size_t rest = (size - 1) % 8 + 1;
    const uint64_t seen = LowBytes(8 - rest);
    const uint64_t last = (Load<uint64_t>(at + size - 8) & ~seen) | (kEightZeros & seen);
    if (__builtin_mul_overflow(digits, kPowersOfTen[rest].whole, &digits) ||
        __builtin_add_overflow(digits, EightDigits(last, faults), &digits)) {
      return false;
    }
  }
  if (faults != 0) return false;
  if (size > 15) return DivideByPowerOfTen(digits, places, value);
  // Both are exact, so one division rounds correctly.
  value = static_cast<double>(static_cast<int64_t>(digits)) / kPowersOfTen[places].real;
  return true;
}

[[gnu::noinline]] bool ParseByLibrary(std::string_view text, DecimalMark mark, double& value) {
  std::array<char, 32> with_point;
  if (mark == DecimalMark::kComma) {
    if (text.size() > with_point.size() || text.find('.') != std::string_view::npos) return false;
    std::replace_copy(text.begin(), text.end(), with_point.begin(), ',', '.');
    text = {with_point.data(), text.size()};
  }
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() && std::isfinite(value);
}

}  // namespace

[[gnu::flatten]] bool ParsePlainNumber(std::string_view text, DecimalMark mark, double& value) {
  if (text.empty()) return false;
  const uint64_t sign = text.front() == '-';
  const size_t size = text.size() - sign;
  double magnitude = 0;
  if (std::endian::native != std::endian::little || size == 0 || size > kLongestQuick ||
      !ParseUnsigned(text.data() + sign, size, static_cast<char>(mark), magnitude)) {
    return ParseByLibrary(text, mark, value);
  }
  value = std::bit_cast<double>(std::bit_cast<uint64_t>(magnitude) | sign << 63);
  return true;
}

}  // namespace rankbound
