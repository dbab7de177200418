#include "core/table/spellings.h"

#include <xxhash.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "core/base/status.h"
#include "core/table/columns/dictionary.h"
#include "core/table/table.h"
#include "core/table/text.h"

namespace rankbound {
namespace {

bool AreDigits(std::string_view text) { return std::all_of(text.begin(), text.end(), IsDigit); }

// A whole number that is written with a point or an exponent, as its plain digits.
std::optional<std::string> DigitsOfWholeNumber(std::string_view text) {
  constexpr int kMostDigits = 40;
  const bool is_negative = text.starts_with('-');
  text.remove_prefix(is_negative);
  if (text.empty() || !IsDigit(text[0])) return std::nullopt;
  const size_t point = std::find_if_not(text.begin(), text.end(), IsDigit) - text.begin();
  if (point == text.size() || (text[0] == '0' && point > 1)) return std::nullopt;
  const size_t mark = std::min(text.find_first_of("eE"), text.size());
  const bool has_point = text[point] == '.';
  const std::string_view fraction = has_point ? text.substr(point + 1, mark - point - 1) : "";
  if (has_point ? fraction.empty() || !AreDigits(fraction) : mark != point) return std::nullopt;
  int exponent = 0;
  if (mark < text.size()) {
    std::string_view power = text.substr(mark + 1);
    if (!power.starts_with('+') && !has_point) return std::nullopt;
    power.remove_prefix(power.starts_with('+'));
    if (power.empty() || power.size() > 3 || !AreDigits(power)) return std::nullopt;
    std::from_chars(power.data(), power.data() + power.size(), exponent);
  }
  const size_t length = point + exponent;
  std::string digits = std::string(text.substr(0, point)).append(fraction);
  if (length > kMostDigits || digits.find_first_not_of('0', length) != std::string::npos) {
    return std::nullopt;
  }
  digits.resize(length, '0');
  digits.erase(0, std::min(digits.find_first_not_of('0'), length - 1));
  return is_negative && digits != "0" ? "-" + digits : digits;
}

// Most columns have no value to change, and are passed over without a copy.
bool AreAllCanonical(std::span<const std::string> values) {
  return std::all_of(values.begin(), values.end(), [](const std::string& value) {
    return AreDigits(value) || CanonicalValue(value) == value;
  });
}

template <typename SpellingOf>
void MergeValues(SpellingOf spelling_of, std::vector<std::string>& values,
                 std::vector<uint32_t>& codes) {
  Dictionary merged;
  std::vector<uint32_t> new_codes;
  new_codes.reserve(values.size());
  for (const std::string& value : values) new_codes.push_back(merged.Intern(spelling_of(value)));
  values = merged.TakeValues();
  for (uint32_t& code : codes) code = code == Column::kMissing ? code : new_codes[code];
}

std::string WithoutSpaces(std::string text) {
  std::erase(text, ' ');
  return text;
}

}  // namespace

std::string_view Unquoted(std::string_view text) {
  const std::string_view bare = text.substr(text.starts_with("b'") || text.starts_with("b\""));
  const bool is_quoted = bare.size() > 2 && (bare[0] == '\'' || bare[0] == '"') &&
                         bare.find(bare[0], 1) == bare.size() - 1;
  return is_quoted ? bare.substr(1, bare.size() - 2) : text;
}

std::string CanonicalValue(std::string_view text) {
  text = Unquoted(Trim(text));
  if (text == "True" || text == "TRUE" || text == "true") return "1";
  if (text == "False" || text == "FALSE" || text == "false") return "0";
  std::optional<std::string> digits = DigitsOfWholeNumber(text);
  return digits ? *std::move(digits) : Composed(text);
}

std::string LooseValue(std::string_view text) {
  std::string loose = FoldCase(CanonicalValue(text));
  std::replace(loose.begin(), loose.end(), '\t', ' ');
  loose.erase(
      std::unique(loose.begin(), loose.end(), [](char a, char b) { return a == ' ' && b == ' '; }),
      loose.end());
  if (loose.size() > 1 && loose.ends_with('.')) loose.pop_back();
  return loose;
}

uint64_t LooseKey(std::string_view cell) {
  if (AreDigits(cell)) return XXH3_64bits(cell.data(), cell.size());
  std::array<char, 64> lower;
  bool is_plain = cell.size() <= lower.size() && !cell.ends_with('.');
  for (size_t place = 0; is_plain && place < cell.size(); ++place) {
    const char c = lower[place] = absl::ascii_tolower(cell[place]);
    is_plain = absl::ascii_isalnum(c) || c == '-' || c == '_' || c == '@' ||
               (c == '.' && absl::ascii_isalpha(cell[0]));
  }
  if (is_plain) {
    const std::string_view text(lower.data(), cell.size());
    if (text != "true" && text != "false") return XXH3_64bits(text.data(), text.size());
  }
  const std::string loose = LooseValue(ToUtf8(cell));
  return XXH3_64bits(loose.data(), loose.size());
}

void RespellValues(std::span<const std::string> known, std::vector<std::string>& values,
                   std::vector<uint32_t>& codes) {
  if (AreAllCanonical(values) && AreAllCanonical(known)) return;
  absl::flat_hash_map<std::string, std::string> spellings;
  for (const std::string& value : known) spellings[value] = value;
  for (const std::string& value : known) spellings.try_emplace(CanonicalValue(value), value);
  const auto spelling_of = [&](const std::string& value) {
    auto found = spellings.find(value);
    if (found != spellings.end()) return found->second;
    std::string canonical = CanonicalValue(value);
    found = spellings.find(canonical);
    return found != spellings.end() ? found->second : canonical;
  };
  MergeValues(spelling_of, values, codes);
}

void JoinSpellings(std::vector<std::string>& values, std::vector<uint32_t>& codes) {
  if (AreAllCanonical(values)) return;
  absl::flat_hash_map<std::string, int> spellings;
  for (const std::string& value : values) ++spellings[CanonicalValue(value)];
  const auto spelling_of = [&](const std::string& value) {
    std::string canonical = CanonicalValue(value);
    return spellings[canonical] > 1 ? canonical : value;
  };
  MergeValues(spelling_of, values, codes);
}

void JoinLooseSpellings(std::vector<std::string>& values, std::vector<uint32_t>& codes) {
  absl::flat_hash_map<uint64_t, const std::string*> firsts;
  const auto spelling_of = [&](const std::string& value) {
    return *firsts.try_emplace(LooseKey(WithoutSpaces(value)), &value).first->second;
  };
  MergeValues(spelling_of, values, codes);
}

std::optional<std::string> NearMissOf(std::string_view value, std::span<const std::string> values) {
  const uint64_t key = LooseKey(WithoutSpaces(std::string(value)));
  for (const std::string& other : values) {
    if (other != value && LooseKey(WithoutSpaces(other)) == key) return other;
  }
  return std::nullopt;
}

std::optional<std::string> NearMissWarning(std::string_view column,
                                           std::span<const std::string> values,
                                           std::string_view what) {
  constexpr size_t kMostValuesToCompare = 10'000;
  if (values.size() > kMostValuesToCompare) return std::nullopt;
  absl::flat_hash_map<std::string, const std::string*> spellings;
  for (const std::string& value : values) {
    const auto [first, is_new] = spellings.try_emplace(WithoutSpaces(LooseValue(value)), &value);
    if (is_new || CanonicalValue(*first->second) == CanonicalValue(value)) continue;
    return fmt::format("Column {} holds both {} and {}, which are read as different {}.",
                       Quoted(column), Quoted(*first->second), Quoted(value), what);
  }
  return std::nullopt;
}

std::optional<std::string> RoundedIdWarning(std::string_view column,
                                            std::span<const std::string> values) {
  // A spreadsheet shows six digits of a number that has twelve or more.
  constexpr size_t kShortestRounded = 12;
  constexpr size_t kShortestMantissa = 6;
  for (const std::string& value : values) {
    if (value.size() < kShortestMantissa + 3 || value[1] != '.') continue;
    const size_t mark = value.find_first_of("eE");
    const size_t digits = DigitsOfWholeNumber(value).value_or("").size();
    if (mark == std::string::npos || mark < kShortestMantissa || digits < kShortestRounded ||
        mark > digits)
      continue;
    return fmt::format(
        "Column {} holds {}, which looks like a long id that was rounded. Different ids may have "
        "become one, so export the column as text.",
        Quoted(column), Quoted(value));
  }
  return std::nullopt;
}

}  // namespace rankbound
