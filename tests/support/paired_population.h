#ifndef RANKBOUND_TESTS_SUPPORT_PAIRED_POPULATION_H_
#define RANKBOUND_TESTS_SUPPORT_PAIRED_POPULATION_H_

#include <cstdint>
#include <vector>

#include "core/base/random.h"
#include "tests/support/populations.h"

namespace rankbound {

struct PairedRows {
  std::vector<double> a;
  std::vector<double> b;
  std::vector<uint8_t> labels;
};

// Binormal scores of two scorers, with the same correlation in each class.
PairedRows DrawCorrelated(double auc_a, double auc_b, double correlation, int positives,
                          int negatives, Random& random);

// Scorers that are unrelated within each class.
PairedRows DrawUnrelated(const Population& a, const Population& b, int positives, int negatives,
                         Random& random);

}  // namespace rankbound

#endif  // RANKBOUND_TESTS_SUPPORT_PAIRED_POPULATION_H_
