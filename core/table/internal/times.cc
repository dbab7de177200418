#include "core/table/internal/times.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "absl/time/time.h"
#include "core/table/number.h"
#include "core/table/text.h"

namespace rankbound {

std::optional<double> SecondsOfTime(std::string_view text) {
  if (std::optional<double> number = ParseNumber(text)) {
    // As seconds, a date such as 20250301 would fall in 1970.
    if (*number >= 19'700'101 && *number < 21'000'000 && *number == std::floor(*number)) {
      const int date = static_cast<int>(*number);
      const absl::CivilDay day(date / 10'000, date / 100 % 100, date % 100);
      if (day.month() == date / 100 % 100 && day.day() == date % 100) {
        return static_cast<double>(absl::CivilSecond(day) - absl::CivilSecond());
      }
    }
    // No time in seconds is this large, so the unit is a finer one.
    for (int unit = 0; unit < 3 && *number > 1e11; ++unit) *number /= 1000;
    return number;
  }
  for (const char* format :
       {"%Y-%m-%d%ET%H:%M:%E*S%Ez", "%Y-%m-%d%ET%H:%M:%E*S", "%Y-%m-%d %H:%M:%E*S%Ez",
        "%Y-%m-%d %H:%M:%E*S", "%Y-%m-%d %H:%M:%E*S %Ez", "%Y-%m-%d %H:%M:%E*S UTC",
        "%Y-%m-%d %H:%M", "%Y-%m-%d"}) {
    if (absl::Time time; absl::ParseTime(format, std::string(text), &time, nullptr)) {
      return absl::ToDoubleSeconds(time - absl::UnixEpoch());
    }
  }
  return std::nullopt;
}

std::optional<absl::CivilMonth> MonthOfDate(std::string_view text) {
  text = Trim(text);
  const auto month_of = [](absl::Time time) {
    return absl::ToCivilMonth(time, absl::UTCTimeZone());
  };
  std::string date(text.substr(0, text.find_first_of("T ")));
  if (date.ends_with(".0")) date.resize(date.size() - 2);
  if (std::all_of(date.begin(), date.end(), IsDigit) && (date.size() == 6 || date.size() == 8)) {
    if (date.size() == 8) date.insert(6, "-");
    date.insert(4, "-");
  }
  for (const char* format : {"%E4Y-%m-%d", "%E4Y/%m/%d", "%d.%m.%E4Y", "%E4Y-%m", "%E4Y/%m"}) {
    if (absl::Time time; absl::ParseTime(format, date, &time, nullptr)) return month_of(time);
  }
  // From 1973 to 2286. Smaller numbers are far more likely to be years or days.
  const std::optional<double> seconds = SecondsOfTime(text);
  if (!seconds || !(*seconds >= 1e8 && *seconds < 1e10)) return std::nullopt;
  return month_of(absl::FromUnixSeconds(static_cast<int64_t>(*seconds)));
}

}  // namespace rankbound
