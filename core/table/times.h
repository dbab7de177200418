#ifndef RANKBOUND_CORE_TABLE_TIMES_H_
#define RANKBOUND_CORE_TABLE_TIMES_H_

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/time/civil_time.h"

namespace rankbound {

// A `format` settles what a cell leaves open. It is empty, day-first, month-first, seconds,
// milliseconds, spreadsheet, or a pattern of strptime. docs/input.md lists what is read without
// one. A time with no zone is in UTC.

absl::Status CheckTimeFormat(std::string_view format);

// `format` if it is given. Otherwise day-first or month-first, if the cells fit only one of them.
std::string TimeFormatOf(std::span<const std::string> cells, std::string_view format);

// A date or a time of any year, as days since 1970. Without a format, the only numbers that it
// takes are such as 20250301.
absl::StatusOr<double> DaysOfDate(std::string_view text, std::string_view format);

// The time of an event, as seconds since 1970. One that lands in 1970 is refused, as it comes from
// a count of something else, unless the format is seconds or milliseconds.
absl::StatusOr<double> SecondsOfTime(std::string_view text, std::string_view format);

// The month of a date or a time as it is written, whatever its zone.
absl::StatusOr<absl::CivilMonth> MonthOfDate(std::string_view text, std::string_view format);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_TIMES_H_
