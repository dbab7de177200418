#ifndef RANKBOUND_CORE_TABLE_INTERNAL_TIMES_H_
#define RANKBOUND_CORE_TABLE_INTERNAL_TIMES_H_

#include <optional>
#include <string_view>

namespace rankbound {

// A cell that holds a time, as seconds since 1970. A time with no zone is in UTC.
std::optional<double> SecondsOfTime(std::string_view text);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_INTERNAL_TIMES_H_
