#include "core/table/number.h"

#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <string>

#include "core/table/spellings.h"
#include "core/table/text.h"

namespace rankbound {
namespace {

bool EatPrefix(std::string_view& text, std::initializer_list<std::string_view> prefixes) {
  for (const std::string_view prefix : prefixes) {
    if (!text.starts_with(prefix)) continue;
    text.remove_prefix(prefix.size());
    return true;
  }
  return false;
}

bool EatSuffix(std::string_view& text, std::initializer_list<std::string_view> suffixes) {
  for (const std::string_view suffix : suffixes) {
    if (!text.ends_with(suffix)) continue;
    text = Trim(text.substr(0, text.size() - suffix.size()));
    return true;
  }
  return false;
}

std::string_view EatDigits(std::string_view& text) {
  size_t length = 0;
  while (length < text.size() && IsDigit(text[length])) ++length;
  const std::string_view digits = text.substr(0, length);
  text.remove_prefix(length);
  return digits;
}

// Returns whether the sign is a minus.
bool EatSign(std::string_view& text) {
  if (EatPrefix(text, {"-", "\u2212", "\u2013"})) return true;
  EatPrefix(text, {"+"});
  return false;
}

// The digits before the decimal mark, which may be in groups of three.
std::optional<std::string> EatWholePart(std::string_view& text, DecimalMark mark) {
  std::string digits(EatDigits(text));
  if (digits.empty() || digits.size() > 3 || digits.front() == '0') return digits;
  const std::string_view other_mark = mark == DecimalMark::kPoint ? "," : ".";
  while (EatPrefix(text, {other_mark, " ", "'", "\u2019", "\u00A0", "\u202F"})) {
    const std::string_view group = EatDigits(text);
    if (group.size() != 3) return std::nullopt;
    digits += group;
  }
  return digits;
}

// An unsigned decimal times 10^shift.
std::optional<double> ParseMagnitude(std::string_view text, DecimalMark mark, int64_t shift) {
  std::optional<std::string> digits = EatWholePart(text, mark);
  if (!digits) return std::nullopt;
  if (text.starts_with(static_cast<char>(mark))) {
    text.remove_prefix(1);
    const std::string_view fraction = EatDigits(text);
    *digits += fraction;
    shift -= static_cast<int64_t>(fraction.size());
  }
  if (digits->empty()) return std::nullopt;
  if (EatPrefix(text, {"e", "E"})) {
    const bool is_negative = EatSign(text);
    const std::string_view power = EatDigits(text);
    int32_t exponent = 0;
    if (std::from_chars(power.data(), power.data() + power.size(), exponent).ec != std::errc()) {
      return std::nullopt;
    }
    shift += is_negative ? -exponent : exponent;
  }
  if (!text.empty()) return std::nullopt;

  const std::string plain = *digits + "e" + std::to_string(shift);
  double value = 0;
  if (std::from_chars(plain.data(), plain.data() + plain.size(), value).ec == std::errc()) {
    return value;
  }
  const auto significant = static_cast<int64_t>(digits->size() - digits->find_first_not_of('0'));
  return significant + shift > 0 ? std::numeric_limits<double>::infinity() : 0.0;
}

// The seconds of a duration whose days, hours, minutes and seconds are each followed by that text.
std::optional<double> ParseDuration(std::string_view text,
                                    const std::array<std::string_view, 4>& ends) {
  constexpr std::array<int64_t, 4> kSeconds = {86'400, 3600, 60, 1};
  int64_t seconds = 0;
  int64_t nanoseconds = 0;
  for (size_t part = 0; part < ends.size(); ++part) {
    // Only the days have the sign: an hour ago is "-1 days +23:00:00".
    const bool is_negative = part < 2 && EatSign(text);
    const std::string_view digits = EatDigits(text);
    int32_t count = 0;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), count).ec != std::errc())
      return std::nullopt;
    seconds += (is_negative ? -kSeconds[part] : kSeconds[part]) * count;
    if (part + 1 == ends.size() && EatPrefix(text, {"."})) {
      std::string fraction(EatDigits(text));
      fraction.resize(9, '0');
      nanoseconds = std::stoi(fraction);
    }
    if (!EatPrefix(text, {ends[part]})) return std::nullopt;
  }
  if (!text.empty()) return std::nullopt;
  const auto whole = static_cast<double>(seconds);
  return nanoseconds == 0 ? whole : (1e9 * whole + static_cast<double>(nanoseconds)) / 1e9;
}

}  // namespace

std::optional<double> ParseNumber(std::string_view text, DecimalMark mark) {
  text = Unquoted(Trim(text));
  // The exact expansion of any double fits.
  constexpr size_t kLongestNumber = 1100;
  if (text.empty() || text.size() > kLongestNumber) return std::nullopt;
  // Full-width digits, as East Asian keyboards type them.
  std::string narrow;
  if (text.find("\xEF\xBC") != std::string_view::npos) text = narrow = FoldCase(text);
  if (text.size() == 4 && FoldCase(text) == "true") return 1;
  if (text.size() == 5 && FoldCase(text) == "false") return 0;

  // As pandas writes a duration in CSV, and in JSON.
  if (text.find(':') != std::string_view::npos)
    return ParseDuration(text, {" days ", ":", ":", ""});
  if (text.starts_with('P')) return ParseDuration(text.substr(1), {"DT", "H", "M", "S"});

  const bool in_brackets = text.starts_with('(') && text.ends_with(')');
  if (in_brackets) text = Trim(text.substr(1, text.size() - 2));
  const bool has_currency = EatPrefix(text, {"$", "\u20AC", "\u00A3", "\u00A5"});
  text = Trim(text);
  // Some accounting systems print the minus last.
  const bool has_minus = text.ends_with('-') ? EatSuffix(text, {"-"}) : EatSign(text);
  if (has_minus && in_brackets) return std::nullopt;
  if (!has_currency && EatPrefix(text, {"$", "\u20AC", "\u00A3", "\u00A5"})) text = Trim(text);
  const double sign = has_minus || in_brackets ? -1 : 1;

  if (!text.empty() && !IsDigit(text.front()) && text.size() <= 8) {
    const std::string word = FoldCase(text);
    if (word == "inf" || word == "infinity" || word == "\u221E") {
      return sign * std::numeric_limits<double>::infinity();
    }
  }
  const bool is_percent = EatSuffix(text, {"%"});
  if (!is_percent) EatSuffix(text, {"$", "\u20AC", "\u00A3"});
  const std::optional<double> magnitude = ParseMagnitude(text, mark, is_percent ? -2 : 0);
  return magnitude ? std::optional(sign * *magnitude) : std::nullopt;
}

}  // namespace rankbound
