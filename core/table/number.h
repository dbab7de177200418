#ifndef RANKBOUND_CORE_TABLE_NUMBER_H_
#define RANKBOUND_CORE_TABLE_NUMBER_H_

#include <optional>
#include <string_view>

namespace rankbound {

enum class DecimalMark : char { kPoint = '.', kComma = ',' };

// A number as people write it, correctly rounded: 1.0, +1, 1e-5, 85%, 1,234.5, 1 234, $5, (5),
// inf, TRUE. Never NaN: anything else, NaN included, gives nothing.
std::optional<double> ParseNumber(std::string_view text, DecimalMark mark = DecimalMark::kPoint);

// The quick part of ParseNumber: finite numbers as programs print them, such as -1.5e-7, correctly
// rounded. False says only that ParseNumber must decide.
bool ParsePlainNumber(std::string_view text, DecimalMark mark, double& value);

// Whether a vector is what a classifier gives for two classes. It then stands for its second entry.
inline bool AreTwoProbabilities(double first, double second) {
  return first + second > 0.999 && first + second < 1.001;
}

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_NUMBER_H_
