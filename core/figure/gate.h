#ifndef RANKBOUND_CORE_FIGURE_GATE_H_
#define RANKBOUND_CORE_FIGURE_GATE_H_

#include "core/base/delta.h"

namespace rankbound {

enum class Verdict { kPass, kFail, kInconclusive };

// Judges the claim "the true value is at least `threshold`". Each end of `one_sided_ends` may spend
// all of delta: for any true value only one of pass and fail is wrong.
inline Verdict Judge(Interval one_sided_ends, double threshold) {
  if (one_sided_ends.lower >= threshold) return Verdict::kPass;
  return one_sided_ends.upper < threshold ? Verdict::kFail : Verdict::kInconclusive;
}

}  // namespace rankbound

#endif  // RANKBOUND_CORE_FIGURE_GATE_H_
