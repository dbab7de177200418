#include "core/base/rounding.h"

#include <fmt/core.h>

#include <cmath>

namespace rankbound {

std::string RoundedDown(double value, int decimals) {
  const double scale = std::pow(10.0, decimals);
  double units = std::round(value * scale);
  if (units / scale > value) --units;
  return Rounded(units / scale, decimals);
}

std::string RoundedUp(double value, int decimals) {
  const double scale = std::pow(10.0, decimals);
  double units = std::round(value * scale);
  if (units / scale < value) ++units;
  return Rounded(units / scale, decimals);
}

std::string Rounded(double value, int decimals) {
  const std::string text = fmt::format("{:.{}f}", value, decimals);
  return text[0] == '-' && text.find_first_not_of("-0.") == std::string::npos ? text.substr(1)
                                                                              : text;
}

int DecimalsFor(Interval interval) {
  int decimals = 3;
  while (decimals < 12 && interval.width() > 0 &&
         interval.width() * std::pow(10.0, decimals) < 10) {
    ++decimals;
  }
  return decimals;
}

std::string Percent(double share) { return fmt::format("{:.12g}%", 100 * share); }

std::string WithCommas(double count) {
  std::string text = fmt::format("{:.0f}", count);
  for (auto place = std::ssize(text) - 3; place > (count < 0); place -= 3) text.insert(place, ",");
  return text;
}

}  // namespace rankbound
