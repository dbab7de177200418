#include "core/table/times.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "absl/time/time.h"
#include "core/base/status.h"
#include "core/table/number.h"
#include "core/table/spellings.h"
#include "core/table/text.h"

namespace rankbound {
namespace {

constexpr double kSecondsADay = 86'400;
constexpr std::string_view kDayFirst = "day-first";
constexpr std::string_view kMonthFirst = "month-first";

// The clock as it is written, in seconds since 1970, and how far that clock is ahead of UTC.
struct WrittenTime {
  double utc() const { return clock - offset; }

  double clock = 0;
  double offset = 0;
};

struct DatePattern {
  bool Suits(std::string_view order) const {
    return (needs.empty() || needs == order) && (yields_to.empty() || yields_to != order);
  }

  const char* pattern;
  std::string_view needs = {};
  std::string_view yields_to = {};
};

constexpr auto kDatePatterns = std::to_array<DatePattern>({{"%E4Y-%m-%d"},
                                                           {"%E4Y/%m/%d"},
                                                           {"%E4Y.%m.%d"},
                                                           {"%E4Y%m%d"},
                                                           {"%E4Y\u5E74%m\u6708%d\u65E5"},
                                                           {"%d.%m.%E4Y", "", kMonthFirst},
                                                           {"%m.%d.%E4Y", kMonthFirst},
                                                           {"%d %b %E4Y"},
                                                           {"%d-%b-%E4Y"},
                                                           {"%d/%b/%E4Y"},
                                                           {"%b %d, %E4Y"},
                                                           {"%b %d %E4Y"},
                                                           {"%a, %d %b %E4Y"},
                                                           {"%a %b %d %E4Y"},
                                                           {"%a, %b %d, %E4Y"},
                                                           {"%d/%m/%E4Y", kDayFirst},
                                                           {"%d-%m-%E4Y", kDayFirst},
                                                           {"%d/%m/%y", kDayFirst},
                                                           {"%m/%d/%E4Y", kMonthFirst},
                                                           {"%m-%d-%E4Y", kMonthFirst},
                                                           {"%m/%d/%y", kMonthFirst}});

// A space stands for any number of spaces.
constexpr std::array kClockPatterns = {"",
                                       "%ET%H:%M:%E*S",
                                       " %H:%M:%E*S",
                                       "%ET%H:%M",
                                       " %H:%M",
                                       "%ET%H%M%E*S",
                                       ":%H:%M:%E*S",
                                       "_%H:%M:%E*S",
                                       ", %H:%M:%E*S",
                                       ", %H:%M",
                                       " %I:%M:%E*S %p",
                                       " %I:%M %p",
                                       ", %I:%M:%E*S %p",
                                       ", %I:%M %p"};

std::optional<double> ClockByPattern(const std::string& pattern, const std::string& text) {
  absl::Time time;
  if (!absl::ParseTime(pattern, text, &time, nullptr)) return std::nullopt;
  const double seconds = absl::ToDoubleSeconds(time - absl::UnixEpoch());
  return std::isfinite(seconds) ? std::optional(seconds) : std::nullopt;
}

// Removes Z, UTC, +02:00, -0800, GMT+8 and the like from the end, and returns the offset.
double EatZone(std::string_view& text) {
  const auto eat_names = [&text] {
    for (const std::string_view name : {"Z", "z", "UTC", "GMT"}) {
      if (text.ends_with(name)) text = Trim(text.substr(0, text.size() - name.size()));
    }
  };
  // Java adds the zone's name to its offset.
  const std::string_view whole = text;
  const bool has_name = text.ends_with(']');
  if (has_name) text = text.substr(0, text.rfind('['));
  eat_names();
  const size_t sign = text.find_last_of("+-");
  std::string digits(text.substr(sign + 1));
  std::erase(digits, ':');
  int value = 0;
  const bool is_offset = sign != std::string::npos && text.find_first_of(":T") < sign &&
                         !digits.empty() && digits.size() <= 4 &&
                         std::from_chars(digits.data(), digits.data() + digits.size(), value).ptr ==
                             digits.data() + digits.size();
  if (digits.size() <= 2) value *= 100;
  if (!is_offset || value > 1400 || value % 100 >= 60) {
    if (has_name && !whole.ends_with("[UTC]")) text = whole;
    return 0;
  }
  const int minutes = (text[sign] == '-' ? -1 : 1) * (value / 100 * 60 + value % 100);
  text = Trim(text.substr(0, sign));
  eat_names();
  return 60.0 * minutes;
}

std::optional<WrittenTime> TimeOfWords(std::string_view text, std::string_view order) {
  constexpr size_t kLongestTime = 80;
  if (text.size() < 6 || text.size() > kLongestTime ||
      std::count_if(text.begin(), text.end(), IsDigit) < 4)
    return std::nullopt;
  const double offset = EatZone(text);
  std::string clock(text);
  // The seconds may have a decimal comma.
  if (const size_t colon = clock.rfind(':');
      colon != std::string::npos && colon + 3 < clock.size() && clock[colon + 3] == ',')
    clock[colon + 3] = '.';
  const bool has_clock = clock.find_first_of(":T") != std::string::npos;
  // The cells of a column mostly share one pattern, and no cell has two meanings among them.
  thread_local size_t latest = 0;
  constexpr size_t kPatterns = kDatePatterns.size() * kClockPatterns.size();
  for (size_t tried = 0; tried < kPatterns; ++tried) {
    const size_t index = (latest + tried) % kPatterns;
    const DatePattern& date = kDatePatterns[index / kClockPatterns.size()];
    const std::string_view time = kClockPatterns[index % kClockPatterns.size()];
    if (!date.Suits(order) || (!has_clock && !time.empty())) continue;
    // Only a T can follow digits that nothing separates.
    const bool is_packed = date.pattern == std::string_view("%E4Y%m%d");
    if (is_packed && clock.find_first_not_of("0123456789") != 8) continue;
    if (const auto seconds = ClockByPattern(std::string(date.pattern).append(time), clock)) {
      latest = index;
      return WrittenTime{*seconds, offset};
    }
  }
  // As the date command prints it.
  if (clock.find(" UTC ") != std::string::npos) clock.erase(clock.find(" UTC "), 4);
  const std::optional<double> seconds = ClockByPattern("%a %b %d %H:%M:%E*S %E4Y", clock);
  return seconds ? std::optional(WrittenTime{*seconds, offset}) : std::nullopt;
}

// 20250301, 202503011015 and 20250301101500. As counts since 1970, these would be times long past.
std::optional<double> ClockOfPackedDigits(double number) {
  if (!(number >= 1e7 && number < 1e14) || number != std::floor(number)) return std::nullopt;
  std::string digits = std::to_string(static_cast<int64_t>(number));
  const bool has_usual_year = digits.starts_with("19") || digits.starts_with("20");
  if (!has_usual_year || (digits.size() != 8 && digits.size() != 12 && digits.size() != 14))
    return std::nullopt;
  digits.resize(14, '0');
  return ClockByPattern("%E4Y%m%d%H%M%S", digits);
}

double SecondsOfCount(double count, std::string_view format) {
  constexpr double kSpreadsheetDaysTo1970 = 25'569;
  if (format == "spreadsheet") return std::round((count - kSpreadsheetDaysTo1970) * kSecondsADay);
  if (format == "milliseconds") return count / 1000;
  // No time in seconds is this large, so the unit is a finer one.
  for (int unit = 0; unit < 3 && format != "seconds" && count > 1e11; ++unit) count /= 1000;
  return count;
}

bool NamesAUnit(std::string_view format) {
  return format == "seconds" || format == "milliseconds" || format == "spreadsheet";
}

absl::StatusOr<WrittenTime> ReadWrittenTime(std::string_view text, std::string_view format,
                                            bool takes_any_count) {
  text = Unquoted(Trim(text));
  if (format.find('%') != std::string::npos) {
    if (const auto seconds = ClockByPattern(std::string(format), std::string(text)))
      return WrittenTime{*seconds};
  }
  if (const std::optional<double> number = ParseNumber(text); number && std::isfinite(*number)) {
    const std::optional<double> packed =
        NamesAUnit(format) ? std::nullopt : ClockOfPackedDigits(*number);
    if (packed) return WrittenTime{*packed};
    if (takes_any_count || NamesAUnit(format)) return WrittenTime{SecondsOfCount(*number, format)};
  } else if (const std::optional<WrittenTime> time = TimeOfWords(text, format)) {
    return *time;
  }
  if (format.empty() && (TimeOfWords(text, kDayFirst) || TimeOfWords(text, kMonthFirst))) {
    return InvalidArgument(
        "{} may start with the day or with the month; say which with `time_format=day-first` or "
        "`time_format=month-first`",
        Quoted(text));
  }
  return InvalidArgument(
      "{} is not a date or a time{}; write it as in 2025-03-01T12:00:00Z, or describe it with "
      "`time_format`",
      Quoted(text), format.empty() ? "" : " of the form " + Quoted(format));
}

absl::Status RefuseCountOfSomethingElse(std::string_view text, std::string_view format,
                                        double seconds) {
  if (NamesAUnit(format) || seconds >= 365 * kSecondsADay) return absl::OkStatus();
  return InvalidArgument(
      "{} would be a time in 1970 or before; correct it, or say what it counts with "
      "`time_format=seconds` or `time_format=spreadsheet`",
      Quoted(text));
}

}  // namespace

absl::Status CheckTimeFormat(std::string_view format) {
  constexpr size_t kLongestPattern = 100;
  const bool is_pattern = format.find('%') != std::string::npos && format.size() <= kLongestPattern;
  if (format.empty() || is_pattern || NamesAUnit(format) || format == kDayFirst ||
      format == kMonthFirst)
    return absl::OkStatus();
  return InvalidArgument(
      "`time_format` is {}, but takes day-first, month-first, seconds, milliseconds, spreadsheet, "
      "or a pattern such as %d/%m/%Y",
      Quoted(format));
}

std::string TimeFormatOf(std::span<const std::string> cells, std::string_view format) {
  if (!format.empty() || cells.empty() || ReadWrittenTime(cells[0], "", true).ok())
    return std::string(format);
  // Any part of 01/02/03 could be the year.
  const std::string_view first_date = std::string_view(cells[0]).substr(0, cells[0].find(' '));
  if (first_date.size() - first_date.find_last_of("/-") < 5) return "";
  const auto all_fit = [&](std::string_view order) {
    return std::all_of(cells.begin(), cells.end(), [&](const std::string& cell) {
      return ReadWrittenTime(cell, order, true).ok();
    });
  };
  const bool day_first = all_fit(kDayFirst);
  return std::string(day_first == all_fit(kMonthFirst) ? "" : day_first ? kDayFirst : kMonthFirst);
}

absl::StatusOr<double> DaysOfDate(std::string_view text, std::string_view format) {
  RB_ASSIGN_OR_RETURN(const WrittenTime time,
                      ReadWrittenTime(text, format, /*takes_any_count=*/false));
  return time.utc() / kSecondsADay;
}

absl::StatusOr<double> SecondsOfTime(std::string_view text, std::string_view format) {
  RB_ASSIGN_OR_RETURN(const WrittenTime time,
                      ReadWrittenTime(text, format, /*takes_any_count=*/true));
  RB_RETURN_IF_ERROR(RefuseCountOfSomethingElse(text, format, time.utc()));
  return time.utc();
}

absl::StatusOr<absl::CivilMonth> MonthOfDate(std::string_view text, std::string_view format) {
  const auto month_of = [](double seconds) {
    return absl::ToCivilMonth(absl::UnixEpoch() + absl::Seconds(seconds), absl::UTCTimeZone());
  };
  const std::string value = CanonicalValue(text);
  for (const char* pattern : {"%E4Y-%m", "%E4Y/%m", "%E4Y%m"}) {
    const bool may_fit = value.size() >= 6 && !NamesAUnit(format) &&
                         (value.starts_with("19") || value.starts_with("20"));
    if (const auto seconds = may_fit ? ClockByPattern(pattern, value) : std::nullopt)
      return month_of(*seconds);
  }
  RB_ASSIGN_OR_RETURN(const WrittenTime time,
                      ReadWrittenTime(text, format, /*takes_any_count=*/true));
  if (ParseNumber(text) && !DaysOfDate(text, format).ok())
    RB_RETURN_IF_ERROR(RefuseCountOfSomethingElse(text, format, time.clock));
  return month_of(time.clock);
}

}  // namespace rankbound
