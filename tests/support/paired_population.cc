#include "tests/support/paired_population.h"

#include <cmath>
#include <numbers>

#include "core/base/distributions.h"

namespace rankbound {

PairedRows DrawCorrelated(double auc_a, double auc_b, double correlation, int positives,
                          int negatives, Random& random) {
  const double shift_a = std::numbers::sqrt2 * NormalQuantile(auc_a);
  const double shift_b = std::numbers::sqrt2 * NormalQuantile(auc_b);
  PairedRows rows;
  for (int row = 0; row < positives + negatives; ++row) {
    const bool positive = row < positives;
    const double shared = random.Normal();
    rows.a.push_back(positive * shift_a + shared);
    rows.b.push_back(positive * shift_b + correlation * shared +
                     std::sqrt(1 - correlation * correlation) * random.Normal());
    rows.labels.push_back(positive);
  }
  return rows;
}

PairedRows DrawUnrelated(const Population& a, const Population& b, int positives, int negatives,
                         Random& random) {
  PairedRows rows;
  for (int row = 0; row < positives + negatives; ++row) {
    const bool positive = row < positives;
    rows.a.push_back((positive ? a.positive : a.negative)(random));
    rows.b.push_back((positive ? b.positive : b.negative)(random));
    rows.labels.push_back(positive);
  }
  return rows;
}

}  // namespace rankbound
