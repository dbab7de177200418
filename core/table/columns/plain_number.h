#ifndef RANKBOUND_CORE_TABLE_COLUMNS_PLAIN_NUMBER_H_
#define RANKBOUND_CORE_TABLE_COLUMNS_PLAIN_NUMBER_H_

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <string_view>

#include "core/table/number.h"

namespace rankbound {

// The quick part of ParseNumber: finite numbers as programs print them, such as -1.5e-7. False
// says only that ParseNumber must decide.
inline bool ParsePlainNumber(std::string_view text, DecimalMark mark, double& value) {
  static constexpr std::array<double, 10> kPowers = {1,   1e1, 1e2, 1e3, 1e4,
                                                     1e5, 1e6, 1e7, 1e8, 1e9};
  if (text.empty()) return false;
  if (text.size() <= kPowers.size()) {
    // Digits and power are both exact, so one division rounds correctly.
    const bool is_negative = text.front() == '-';
    const char* at = text.data() + is_negative;
    const char* const end = text.data() + text.size();
    int64_t digits = 0;
    const auto eat_digits = [&] {
      const char* const start = at;
      for (; at != end && static_cast<uint8_t>(*at - '0') < 10; ++at)
        digits = digits * 10 + *at - '0';
      return at - start;
    };
    const ptrdiff_t whole = eat_digits();
    ptrdiff_t fraction = 0;
    if (at != end && *at == static_cast<char>(mark)) {
      ++at;
      fraction = eat_digits();
    }
    if (at == end && whole + fraction > 0) {
      value = static_cast<double>(digits) / kPowers[fraction];
      if (is_negative) value = -value;
      return true;
    }
  }
  std::array<char, 32> with_point;
  if (mark == DecimalMark::kComma) {
    if (text.size() > with_point.size() || text.find('.') != std::string_view::npos) return false;
    std::replace_copy(text.begin(), text.end(), with_point.begin(), ',', '.');
    text = {with_point.data(), text.size()};
  }
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() && std::isfinite(value);
}

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_COLUMNS_PLAIN_NUMBER_H_
