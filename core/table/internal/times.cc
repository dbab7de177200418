#include "core/table/internal/times.h"

#include <string>

#include "absl/time/time.h"
#include "core/table/number.h"

namespace rankbound {

std::optional<double> SecondsOfTime(std::string_view text) {
  if (std::optional<double> number = ParseNumber(text)) {
    // No time in seconds is this large, so the unit is a finer one.
    for (int unit = 0; unit < 3 && *number > 1e11; ++unit) *number /= 1000;
    return number;
  }
  for (const char* format :
       {"%Y-%m-%d%ET%H:%M:%E*S%Ez", "%Y-%m-%d%ET%H:%M:%E*S", "%Y-%m-%d %H:%M:%E*S%Ez",
        "%Y-%m-%d %H:%M:%E*S", "%Y-%m-%d %H:%M:%E*S UTC", "%Y-%m-%d %H:%M", "%Y-%m-%d"}) {
    if (absl::Time time; absl::ParseTime(format, std::string(text), &time, nullptr)) {
      return absl::ToDoubleSeconds(time - absl::UnixEpoch());
    }
  }
  return std::nullopt;
}

}  // namespace rankbound
