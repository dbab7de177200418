#include "core/sample/follow_up_hint.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <initializer_list>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"

namespace rankbound {
namespace {

enum class TimeName { kOther, kOfAnyTime, kOfFollowUp };
using Affixes = std::initializer_list<std::string_view>;

std::string LettersOfName(std::string_view name) {
  std::string letters = absl::AsciiStrToLower(std::string(name));
  std::erase_if(letters, [](char c) { return !absl::ascii_isalpha(c); });
  return letters;
}

bool IsListed(std::string_view letters, Affixes list) {
  return std::ranges::find(list, letters) != list.end();
}

const Affixes kEndpoints = {"censor", "censoring", "death", "dfs",      "dmfs",           "dss",
                            "efs",    "event",     "fu",    "fup",      "followup",       "os",
                            "pfs",    "rfs",       "surv",  "survival", "overallsurvival"};
const Affixes kUnitsOfTime = {"time",   "times", "days", "weeks",
                              "months", "years", "yrs",  "duration"};

TimeName KindOfTimeName(std::string_view name) {
  const std::string letters = LettersOfName(name);
  if (IsListed(letters, {"tte", "followup", "lenfol"})) return TimeName::kOfFollowUp;
  if (IsListed(letters, {"time", "duration", "days", "months"})) return TimeName::kOfAnyTime;
  for (const std::string_view unit : kUnitsOfTime) {
    std::string_view rest = letters;
    if (rest.starts_with(unit)) {
      rest.remove_prefix(unit.size());
      for (const std::string_view link : {"to", "until", "of", "last"}) {
        if (rest.starts_with(link)) rest.remove_prefix(link.size());
      }
    } else if (rest.ends_with(unit)) {
      rest.remove_suffix(unit.size());
      if (rest.ends_with("time")) rest.remove_suffix(4);
    } else {
      continue;
    }
    // In a log, "event_time" only says when a row was written.
    if (letters == "eventtime") return TimeName::kOfAnyTime;
    if (IsListed(rest, kEndpoints)) return TimeName::kOfFollowUp;
  }
  return TimeName::kOther;
}

bool IsNamedForAnEvent(std::string_view label_name) {
  const std::string letters = LettersOfName(label_name);
  return std::ranges::any_of(
      Affixes{"event", "status", "death", "dead", "died", "cens"},
      [&](std::string_view word) { return letters.find(word) != std::string::npos; });
}

}  // namespace

std::vector<size_t> PossibleFollowUpColumns(const Header& header) {
  constexpr size_t kMostColumns = 4;
  const bool has_events = std::ranges::any_of(header.names(), IsNamedForAnEvent);
  std::vector<size_t> columns;
  for (size_t index = 0; index < header.size() && columns.size() < kMostColumns; ++index) {
    const TimeName kind = KindOfTimeName(header.name(index));
    if (kind == TimeName::kOfFollowUp || (kind == TimeName::kOfAnyTime && has_events))
      columns.push_back(index);
  }
  return columns;
}

int64_t RowsThatLeftEarly(std::string_view column_name, std::span<const double> cells,
                          std::string_view label_name, std::span<const uint8_t> labels) {
  // Beyond this a number is a clock's reading, or a date written as digits.
  constexpr double kLongestFollowUp = 1e6;
  std::array<std::vector<double>, 2> times;
  for (size_t row = 0; row < cells.size(); ++row) {
    if (cells[row] < 0 || cells[row] > kLongestFollowUp) return 0;
    if (!std::isnan(cells[row])) times[labels[row] != 0].push_back(cells[row]);
  }
  auto& [censored, events] = times;
  if (censored.empty() || events.empty()) return 0;
  const auto quantile = [](std::vector<double>& values, size_t tenths) {
    const auto place = values.begin() + static_cast<ptrdiff_t>(values.size() * tenths / 10);
    std::ranges::nth_element(values, place);
    return *place;
  };
  const auto count_below = [](const std::vector<double>& values, double limit) {
    return std::ranges::count_if(values, [limit](double value) { return value < limit; });
  };
  if (KindOfTimeName(column_name) != TimeName::kOfFollowUp) {
    // An event cuts its row's time short, so clearly more than half of them should come early.
    const auto seen = static_cast<double>(events.size());
    const double early = static_cast<double>(count_below(events, quantile(censored, 5))) / seen;
    const double by_chance = std::sqrt((1 / seen + 1 / static_cast<double>(censored.size())) / 4);
    if (!IsNamedForAnEvent(label_name) || early < 0.5 + 2.5 * by_chance) return 0;
  }
  const int64_t left_early = count_below(censored, quantile(events, 9));
  return 20 * left_early >= std::ssize(censored) ? left_early : 0;
}

}  // namespace rankbound
