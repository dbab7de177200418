#ifndef RANKBOUND_CORE_FIGURE_ESTIMATE_H_
#define RANKBOUND_CORE_FIGURE_ESTIMATE_H_

#include <functional>
#include <optional>

#include "core/base/guarantee.h"

namespace rankbound {

// A quantity on some rows, with the means to bound its true value.
struct Estimate {
  struct Method {
    explicit operator bool() const { return static_cast<bool>(interval); }

    Bound At(Delta delta, Sides sides) const {
      Bound bound{interval(delta, sides), promise};
      bound.guarantee.confidence = delta.confidence();
      bound.guarantee.sides = sides;
      return bound;
    }

    std::function<Interval(Delta, Sides)> interval;  // Empty if the method does not apply.
    Guarantee promise;                               // But for its confidence and sides.
  };

  double value = 0;
  Method guaranteed;
  Method approximate;
  std::optional<double> standard_error;  // Behind `approximate`, if it has one.
};

}  // namespace rankbound

#endif  // RANKBOUND_CORE_FIGURE_ESTIMATE_H_
