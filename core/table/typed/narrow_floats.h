#ifndef RANKBOUND_CORE_TABLE_TYPED_NARROW_FLOATS_H_
#define RANKBOUND_CORE_TABLE_TYPED_NARROW_FLOATS_H_

#include <cstdint>

// A float32 that prints as 0.7 is really 0.699999988. numpy and pandas still take it to be at least
// 0.7, and so does whoever reads a CSV copy of it. So it is read as the number that it prints as.
// That keeps the order of the values, and their ties.

namespace rankbound {

// The shortest decimal that rounds to the value.
double SingleAsPrinted(float value);
double HalfAsPrinted(uint16_t bits);

// The threshold that flags, from below, what numpy's would. One that was taken from float32 scores,
// such as 0.30000001192092896, must still flag the score that is read as 0.3.
double ThresholdForPrintedScores(double threshold);

// The exact value of a float16.
double ValueOfHalf(uint16_t bits);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_TABLE_TYPED_NARROW_FLOATS_H_
