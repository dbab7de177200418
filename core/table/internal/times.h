#ifndef RANKBOUND_CORE_TABLE_INTERNAL_TIMES_H_
#define RANKBOUND_CORE_TABLE_INTERNAL_TIMES_H_

#include <optional>
#include <string_view>

#include "absl/time/civil_time.h"

namespace rankbound {

// A cell that holds a time, as seconds since 1970. A time with no zone is in UTC.
std::optional<double> SecondsOfTime(std::string_view text);

// The month of a cell that holds a date or a time, as it is written there, whatever its zone. Dates
// with slashes must start with the year, since 03/04/2025 can be either of two months.
std::optional<absl::CivilMonth> MonthOfDate(std::string_view text);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_INTERNAL_TIMES_H_
