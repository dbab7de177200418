#ifndef RANKBOUND_CORE_SAMPLE_ROW_DESIGN_H_
#define RANKBOUND_CORE_SAMPLE_ROW_DESIGN_H_

#include <cstdint>
#include <span>

#include "core/sample/subjects.h"

namespace rankbound {

// What the rows of a sample stand for. At most one of `counts`, `weights` and `subjects` is given;
// with none, each row is one independent draw. It owns nothing.
struct RowDesign {
  std::span<const uint8_t> labels;
  std::span<const double> counts;
  std::span<const double> weights;
  const Subjects* subjects = nullptr;
  // The scores are bins of the scores that the bounds are about. Not with weights or subjects.
  bool binned = false;

  bool allows_guarantee() const { return weights.empty(); }

  // What each row weighs in the AUC, or nothing if each weighs 1.
  std::span<const double> masses() const {
    return subjects != nullptr ? subjects->weights() : counts.empty() ? weights : counts;
  }
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_SAMPLE_ROW_DESIGN_H_
