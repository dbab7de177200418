#ifndef RANKBOUND_CORE_BASE_BINOMIAL_H_
#define RANKBOUND_CORE_BASE_BINOMIAL_H_

#include <cstdint>

namespace rankbound {

// P(B >= at_least) for B ~ Binomial(trials, chance).
double BinomialTail(int64_t trials, double chance, int64_t at_least);

// E max(0, B - level) for B ~ Binomial(trials, chance).
double BinomialExcess(int64_t trials, double chance, int64_t level);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_BASE_BINOMIAL_H_
