#ifndef RANKBOUND_CORE_FIGURE_CUTOFF_CHOICE_H_
#define RANKBOUND_CORE_FIGURE_CUTOFF_CHOICE_H_

#include <optional>
#include <vector>

#include "core/figure/cutoff.h"

namespace rankbound {

struct CutoffTarget {
  enum class Measure { kSensitivity, kSpecificity, kPrecision };

  Measure measure;
  double at_least;  // Strictly between 0 and 1.
};

// A threshold at which the true measure reaches the target with probability 1 - delta, if the rows
// show one: the highest for a sensitivity, and otherwise the lowest. That measure's one-sided lower
// bound is then the target. The design must allow a guarantee. Derived in docs/sample-bounds.md.
std::optional<Cutoff> ChooseCutoff(const ClassRates& rates, CutoffTarget target, Delta delta);

// The cut-offs that flag up to a tenth of the population, two tenths and so on to nine, each given
// once.
std::vector<Cutoff> GainsTable(const ClassRates& rates);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_FIGURE_CUTOFF_CHOICE_H_
