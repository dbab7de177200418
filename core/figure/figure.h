#ifndef RANKBOUND_CORE_FIGURE_FIGURE_H_
#define RANKBOUND_CORE_FIGURE_FIGURE_H_

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "core/base/guarantee.h"
#include "core/sample/row_design.h"

namespace rankbound {

// One quantity that was measured on some rows, such as an AUC, with the means to bound its true
// value. Gates, segments, folds, comparisons and reports know a quantity only in this form.
struct Figure {
  struct Approximation {
    Bound bound;
    std::optional<double> standard_error;
  };
  using Guaranteed = std::function<absl::StatusOr<Bound>(Delta, Sides)>;
  using Approximate = std::function<absl::StatusOr<std::optional<Approximation>>(Delta, Sides)>;

  // Changes what both of its methods promise.
  void Amend(const std::function<void(Guarantee&)>& change);

  std::string id;    // Such as "auc". It never changes.
  std::string name;  // As it stands in the middle of a sentence.
  double value = 0;
  // A finite-sample bound. Empty if none covers these rows, and `obstacle` may then say why.
  Guaranteed guaranteed;
  Obstacle obstacle;
  // May be empty, and may find that these rows give no interval.
  Approximate approximate;
  bool less_is_better = false;
};

using IntervalAt = std::function<Interval(Delta, Sides)>;

// Methods that cannot fail. Each gives `promise` with the confidence and the sides that are asked.
Figure::Guaranteed Promising(Guarantee promise, IntervalAt interval);
Figure::Approximate Approximating(Guarantee promise, IntervalAt interval,
                                  std::optional<double> standard_error = std::nullopt);

// The normal interval for a figure with this standard error, cut to `range`.
Figure::Approximation NormalApproximation(double value, double standard_error, Interval range,
                                          Guarantee promise, Delta delta, Sides sides);

// The normal interval for the logarithm of a ratio, which has this standard error. Empty if the
// ratio is 0, or if the rows show no variation.
IntervalAt LogNormalInterval(double ratio, double error_of_log);

struct NamedMethod {
  std::string_view id;
  IntervalAt interval;  // It may be empty.
  std::optional<double> standard_error;
};

// A figure of a scorer that never saw these rows, with the assumptions of their design. It has no
// guarantee if the design allows none.
Figure FigureOfDesign(double value, const RowDesign& design, NamedMethod guaranteed,
                      NamedMethod approximate);

// For a figure that depends on the share of positives.
void AssumePrevalence(std::optional<double> stated, const RowDesign& design, Figure& figure);

// The same figure, with no guarantee if there is an obstacle.
Figure Unless(const std::optional<Obstacle>& obstacle, Figure figure);

// The same figure, which works out each bound only once. Its copies share what they have worked
// out, and so must stay on one thread.
Figure Remembering(Figure figure);

// The figure `scale` * x + `shift`, for a `scale` above 0.
Figure Rescaled(const Figure& x, std::string id, std::string name, double scale, double shift);

}  // namespace rankbound

#endif  // RANKBOUND_CORE_FIGURE_FIGURE_H_
