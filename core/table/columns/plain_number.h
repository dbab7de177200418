#ifndef RANKBOUND_CORE_TABLE_COLUMNS_PLAIN_NUMBER_H_
#define RANKBOUND_CORE_TABLE_COLUMNS_PLAIN_NUMBER_H_

#include <string_view>

#include "core/table/number.h"

namespace rankbound {

// The quick part of ParseNumber: finite numbers as programs print them, such as -1.5e-7, correctly
// rounded. False says only that ParseNumber must decide.
bool ParsePlainNumber(std::string_view text, DecimalMark mark, double& value);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_COLUMNS_PLAIN_NUMBER_H_
