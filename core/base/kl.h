#ifndef RANKBOUND_CORE_BASE_KL_H_
#define RANKBOUND_CORE_BASE_KL_H_

namespace rankbound {

// The relative entropy of Bernoulli(q) from Bernoulli(p), in nats.
double BinaryKl(double q, double p);

// The largest and the smallest p with BinaryKl(q, p) <= radius, each rounded away from q.
double KlUpperInverse(double q, double radius);
double KlLowerInverse(double q, double radius);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_BASE_KL_H_
