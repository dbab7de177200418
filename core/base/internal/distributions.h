#ifndef RANKBOUND_CORE_BASE_INTERNAL_DISTRIBUTIONS_H_
#define RANKBOUND_CORE_BASE_INTERNAL_DISTRIBUTIONS_H_

namespace rankbound {

// P(X > x) for a chi-squared variable, and for Student's t.
double ChiSquaredTail(double degrees, double x);
double StudentTail(double degrees, double x);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_BASE_INTERNAL_DISTRIBUTIONS_H_
