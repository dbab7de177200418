#include "core/figure/class_rows.h"

namespace rankbound {

std::vector<double> ClassRows::MassesByClass() const {
  std::vector<double> masses(class_count());
  for (size_t row = 0; row < classes.size(); ++row) masses[classes[row]] += MassOf(row);
  return masses;
}

PairWeights::PairWeights(const ClassRows& rows, ClassAverage average)
    : masses_(rows.MassesByClass()), weights_(masses_.size() * masses_.size()) {
  const size_t count = masses_.size();
  std::vector<double> sizes(count, 1);
  for (size_t c = 0; c < count; ++c) {
    if (average.only.value_or(c) == c) scored_.push_back(c);
    if (average.is_against_rest)
      sizes[c] = masses_[c] * (rows.class_weights.empty() ? 1 : rows.class_weights[c]);
  }
  for (const size_t c : scored_) {
    double rest = 0;
    for (size_t d = 0; d < count; ++d) rest += d == c ? 0 : sizes[d];
    for (size_t d = 0; d < count; ++d) {
      weights_[c * count + d] = d == c ? 0 : sizes[d] / rest / static_cast<double>(scored_.size());
    }
  }
}

}  // namespace rankbound
