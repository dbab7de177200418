#ifndef RANKBOUND_CORE_BASE_ROUNDING_H_
#define RANKBOUND_CORE_BASE_ROUNDING_H_

#include <string>

#include "core/base/delta.h"

namespace rankbound {

// Numbers for people to read. A bound is rounded outwards, so that the text claims no more than
// was proved.

std::string RoundedDown(double value, int decimals = 3);
std::string RoundedUp(double value, int decimals = 3);
std::string Rounded(double value, int decimals = 3);

// At least 3, and enough that rounding adds little to an interval this wide.
int DecimalsFor(Interval interval);

// The nearest number that has this many significant digits.
double WithDigits(double value, int digits);
// Whether the value is whole, or has at most six significant digits.
bool IsBrief(double value);
// A setting or a cap: as it is if it is brief, and otherwise such as "about 0.9783".
std::string Brief(double value);

// Such as "95%", "98.33%" or "99.9999%". It is rounded down, as a confidence must be.
std::string Percent(double share);

// A whole number with commas, such as "1,813".
std::string WithCommas(double count);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_BASE_ROUNDING_H_
