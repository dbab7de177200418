#ifndef RANKBOUND_CORE_BASE_ROUNDING_H_
#define RANKBOUND_CORE_BASE_ROUNDING_H_

#include <string>

#include "core/base/interval.h"

namespace rankbound {

// Numbers for people to read. A bound is rounded outwards, so that the text claims no more than
// was proved.

std::string RoundedDown(double value, int decimals = 3);
std::string RoundedUp(double value, int decimals = 3);
std::string Rounded(double value, int decimals = 3);

// At least 3, and enough that rounding adds little to an interval this wide.
int DecimalsFor(Interval interval);

// Such as "95%" or "99.99%".
std::string Percent(double share);

// A whole number with commas, such as "1,813".
std::string WithCommas(double count);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_BASE_ROUNDING_H_
